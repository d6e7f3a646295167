#pragma once

#include <deque>
#include <map>
#include <set>
#include <tickback/lab.hpp>

#include "support/medley.hpp"

namespace tb::medley {

/// What matches have checked, and which promises they found broken.
struct Findings {
  Duration played{};
  std::uint64_t joins = 0, levels = 0, faults = 0, frames = 0, notes = 0;
  std::uint64_t shots_compared = 0, hits = 0, shots_clamped = 0, corrections = 0;
  std::uint64_t yard_writes = 0, transfers = 0, attachments = 0, sleeps = 0, time_scales = 0,
                bulk_transfers = 0;
  std::vector<std::string> breaches;
};

/// What a match tells its players' checks.
struct Circumstances {
  Lab* lab = nullptr;
  Findings* findings = nullptr;
  std::uint64_t seed = 0;
  bool is_over = false;  ///< Everyone keeps still.

  void breach(const std::string& what) const;
};

/// The bytes of every bulk transfer of this size.
[[nodiscard]] std::vector<std::uint8_t> bulk_of(std::size_t size);

/// Plays one client at random, and holds each of its frames to the promises.
class Witness final : public Pilot {
 public:
  /// The bulk transfers of one direction, whose tags count from 0.
  struct BulkCounts {
    std::uint32_t sent = 0, arrived = 0;
  };

  Witness(const Circumstances& match, const Medley::Shape& shape, std::size_t its_number, bool is_honest);

  Game& game() override { return game_; }
  void before_frame(Client& client, Time now) override;
  void after_frame(Client& client, Time now) override;

  /// Until then, and for `recovery` more, its view may be clamped and its commands may starve.
  void excuse_until(Time time) { excused_until_ = std::max(excused_until_, time); }
  /// A client's clocks recover from a fault only as fast as game time passes.
  void excuse_while_slowed() {
    if (!is_calm()) excuse_until(match_.lab->now());
  }
  /// Once all has been still for a while, the client must have just what the server has.
  void check_agreement(Server& server, const Medley& judge);
  void check_bulk(const BulkTransfer& transfer, BulkCounts& counts) const;
  void check(bool holds, std::string_view promise) const;
  [[nodiscard]] Client& client() const { return match_.lab->client(number); }

  const std::size_t number;
  int notes_to_it = 0, notes_from_it = 0;  ///< As the server counts them.
  BulkCounts bulk_up, bulk_down;
  Time knocked_at;
  Duration recovery = 2s;
  Duration time_to_settle{};  ///< How much longer it is excused after it has loaded a level.

 private:
  struct Frame {
    std::uint64_t number;
    Sight sight;
  };

  [[nodiscard]] bool is_calm() const;
  [[nodiscard]] bool is_excused(Tick command) const { return !is_calm() || command <= last_excused_command_; }
  void check_view(const View& view);
  void check_corrections(std::span<const Correction> corrections);
  void check_order(const Event& event);
  void check_shot(const Event& event, const Shot& shot);
  void check_yard(Server& server, const View& view, float focus_radius) const;
  void remember_frame(const Client& client);

  const Circumstances& match_;
  Medley game_;
  Random random_;
  Input input_;
  bool is_honest_;
  Time excused_until_;
  Tick last_excused_command_;

  std::deque<Frame> frames_;
  std::map<Tick, Sight> aimed_in_;  ///< By command.
  Tick newest_command_;
  Moment view_time_;
  std::set<EventId> open_events_;
  EventId last_started_{};
  std::set<std::pair<ClientId, Tick>> shots_heard_;
  int notes_sent_ = 0, notes_heard_ = 0;
};

}  // namespace tb::medley
