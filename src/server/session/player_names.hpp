#pragma once

#include "server/session/roster.hpp"

namespace tb {

/// Gives each client a name that can be seen, and told from those of the others.
class PlayerNames {
 public:
  /// `roster` must outlive it.
  PlayerNames(const Roster& roster, Memory memory) : roster_(roster), seats_(memory) {}

  /// For a client that is about to take `seat`. It gets the name that it asked for, or "Player 3" for one
  /// that draws as nothing, with a number such as "(2)" added if that is taken. A key that comes back and
  /// asks for the same again gets what it had, unless another has since taken that name or its seat.
  [[nodiscard]] PlayerName assign(ClientId seat, const PublicKey& key, const PlayerName& asked);

 private:
  /// Of the client that has a seat, or had it last.
  struct Entry {
    PublicKey key;
    PlayerName asked, given;
    std::optional<std::uint64_t> hash;  ///< Of `given`.
  };

  [[nodiscard]] PlayerName choose(ClientId seat, const PublicKey& key, const PlayerName& asked) const;
  [[nodiscard]] bool is_taken(const PlayerName& name) const;

  const Roster& roster_;
  Vector<Entry> seats_;
};

}  // namespace tb
