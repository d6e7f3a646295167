#pragma once

#include <deque>
#include <tickback/game.hpp>
#include <tickback/keys.hpp>
#include <tickback/recorder.hpp>

#include "arena/shared/messages.hpp"

namespace arena {

/// The server's scoreboard. It sends each client what has changed, a few times a second and no faster than
/// that client takes it.
class Roster {
 public:
  /// Gives a newcomer a row, under the name that the server gave it. One who left during this match has its
  /// score back.
  void enter(const tb::Server& server, tb::ClientId client);
  void remove(const tb::Server& server, tb::ClientId client);
  void set_side(tb::ClientId client, Side side);
  void score(tb::ClientId client, int frags, int deaths);
  void clear_scores();
  /// Call it each tick.
  void publish(tb::Server& server, const MatchState& match);
  /// Tells a demo all of it.
  void note(tb::Recorder& recorder, const MatchState& match) const;

  /// Null for one who has not entered.
  [[nodiscard]] const Standing* find(tb::ClientId client) const;
  /// Null if nobody has.
  [[nodiscard]] const Standing* leader() const;
  /// Leaving one client out of the count.
  [[nodiscard]] Side smaller_team(tb::ClientId without) const;
  /// The team that has at least two players more than the other, if there is one.
  [[nodiscard]] std::optional<Side> team_with_too_many() const;
  /// Who is to leave a team that has too many: a bot if it has one, and else whoever came to it last.
  [[nodiscard]] const Standing& first_to_move(Side team) const;

 private:
  /// Counts changes.
  using Revision = std::uint64_t;

  /// How far a client's copy has got. A pass over the rows can take several turns.
  struct Reader {
    Revision known = 0, pass_began = 0, match = 0;
    std::size_t next_row = 0;
  };

  struct Row {
    Standing standing;
    Revision profile = 0, score = 0;
    tb::Tick next_ping;
    Reader reader;
    bool is_bot = false;
  };

  [[nodiscard]] std::ptrdiff_t size_of(Side side, tb::ClientId without) const;
  void update_ping(const tb::Server& server, Row& row, tb::Duration round_trip);
  void send_rows(tb::Server& server, tb::ClientId client, Reader& reader);

  std::vector<Row> rows_;                                    ///< By seat.
  std::deque<std::pair<tb::PublicKey, Standing>> departed_;  ///< Oldest first.
  MatchState match_;
  Revision revision_ = 1, match_revision_ = 1;
  std::size_t turn_ = 0;  ///< Counts the calls of `publish`.
};

/// Whether a client is so far behind with its messages that it must go without those that can be missed.
[[nodiscard]] bool is_backed_up(const tb::Server& server, tb::ClientId client);

}  // namespace arena
