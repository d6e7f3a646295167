#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <tickback/demo.hpp>
#include <tuple>

#include "inspector/blocks.hpp"

namespace inspector {

inline constexpr std::size_t cause_count = static_cast<std::size_t>(tb::TracedCause::Kind::view_differed) + 1;

/// What the inspector found in one demo. Times are milliseconds from its start.
struct Findings {
  struct Second {
    std::uint16_t ping = 0, delay = 0;  ///< Milliseconds.
    std::uint16_t loss = 0;             ///< Thousandths, in the worse direction.
    std::uint16_t corrections = 0;
  };

  /// One client's time in one seat.
  struct Player {
    std::string name;
    std::int64_t first_second = 0;
    std::vector<Second> seconds = {};
    std::uint64_t corrections = 0;  ///< As it last reported them.
  };

  struct Shots {
    std::uint64_t tested = 0, hits = 0, clamped = 0;  ///< On the server.
    std::uint64_t differed = 0, differed_clamped = 0, server_only = 0, cancelled = 0;
    std::uint64_t unreported = 0, unreported_hits = 0;  ///< Of those tested.
    std::uint64_t dodgeable = 0,
                  dodgeable_differed = 0;   ///< Caught-up projectiles, which are not in `tested`.
    std::vector<std::int64_t> differences;  ///< The times of the first thousand that differed.
  };

  struct Field {
    std::uint64_t corrections = 0;
    std::int64_t first = 0;
    std::array<std::uint64_t, cause_count + 1> by_cause{};  ///< The last is for none that is known.
  };

  struct Level {
    std::int64_t from = 0;
    BlockWriter corners;
  };

  std::int64_t length = 0;
  bool is_of_a_lab = false;  ///< So it has all that happened on clients, and not only what they reported.
  std::vector<Player> players;
  Shots shots;
  std::map<std::string, Field, std::less<>> fields;  ///< Arrays are listed without their indices.
  tb::TracedTraffic traffic;
  std::vector<Level> levels;
  Names names;  ///< Of types and fields, for the blocks.
  std::map<std::int64_t, BlockWriter>
      blocks;  ///< Each has the shots and corrections of `block_milliseconds`.
};

/// Pairs the two ends of each shot, and finds the cause of each correction.
class Inspection {
 public:
  explicit Inspection(tb::TickRate rate) : rate_(rate) {}

  /// It refers to this.
  [[nodiscard]] tb::TraceVisitor visitor();
  [[nodiscard]] Findings finish(tb::Duration length) &&;

 private:
  using Key = std::tuple<tb::Tick, tb::ClientId, std::uint32_t>;

  struct End {
    tb::TracedRay ray;
    std::size_t shooter = 0;
    std::vector<std::size_t> owners;
    tb::Tick came_at;  ///< A projectile's own tick is that of its launch, which may be long before.
  };

  struct Seat {
    std::optional<std::size_t> player;
    std::deque<tb::TracedCause> causes;
  };

  [[nodiscard]] std::int64_t time_of(tb::Tick tick) const;
  [[nodiscard]] std::size_t player_in(tb::ClientId client);
  [[nodiscard]] BlockWriter& begin_record(unsigned kind, tb::Tick tick, std::size_t player);

  void add_level(tb::Tick tick, std::span<const tb::Vec3> corners);
  void add_player(const tb::TracedPlayer& player);
  void add_ray(const tb::TracedRay& ray);
  void count(const tb::TracedRay& ray, Outcome outcome);
  [[nodiscard]] static End with_hitboxes(End reported, const End& tested);
  void add_shot(const End* drawn, const End* tested);
  void give_up_waiting(tb::Tick before);
  void add_correction(const tb::TracedCorrection& correction);
  void add_cause(const tb::TracedCause& cause);
  void add_link(const tb::TracedLink& link);

  tb::TickRate rate_;
  std::optional<tb::Tick> start_;
  std::map<tb::ClientId, Seat> seats_;
  tb::Tick now_;  ///< The latest tick that a record has had.
  std::map<Key, End> waiting_;
  std::deque<std::pair<tb::Tick, Key>> arrivals_;  ///< When each of those came, oldest first.
  Findings findings_;
};

/// Fails if the demo is damaged, or has no trace.
[[nodiscard]] tb::Result<Findings> inspect(const tb::Demo& demo);

}  // namespace inspector
