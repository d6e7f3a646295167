#pragma once

#include <tickback/game.hpp>

#include "channel/connection.hpp"
#include "channel/transfer.hpp"
#include "sim/control.hpp"

namespace tb {

/// Fetches the level that the server offers, checks it against its hash, and gives it to the game.
class LevelLoader {
 public:
  /// Drops any download in progress.
  void on_offer(Time now, const LevelOffer& offer);
  /// A block of an earlier level is ignored.
  [[nodiscard]] Fate on_block(Epoch epoch, BitReader& in);

  /// Once a frame: asks for the level if it must. True when there is one for `load` to take.
  [[nodiscard]] bool fetch(Connection& connection);
  /// Returns the offer, with its tick brought up to date.
  [[nodiscard]] Result<LevelOffer> load(Time now, TickRate rate, Game& game, Connection& connection);

  [[nodiscard]] float progress() const {
    return download_ ? download_->progress() : loaded_ && !offer_ ? 1 : 0;
  }

 private:
  std::optional<LevelOffer> offer_;
  Time offered_at_;
  std::optional<TransferReceiver> download_;
  std::optional<Digest> loaded_;  ///< The hash of `bytes_`: a restart of the same level needs no download.
  Buffer bytes_;
};

}  // namespace tb
