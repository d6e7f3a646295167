#pragma once

#include <tickback/game.hpp>

#include "net/channel/connection.hpp"
#include "net/channel/transfer.hpp"
#include "protocol/control/messages.hpp"

namespace tb {

/// Fetches the level that the server offers, and checks it against its hash.
class LevelLoader {
 public:
  explicit LevelLoader(Memory memory) : bytes_(memory) {}

  /// Notes the server's offer of a level, and drops any download in progress.
  void on_offer(Time now, const LevelOffer& offer);
  /// Stores one block of the download. A block of an earlier level is ignored.
  [[nodiscard]] ReceiveResult on_block(Epoch epoch, BitReader& in);

  /// Call it once a frame. It requests the level if need be, and returns true once `level` can be called.
  [[nodiscard]] bool fetch(Connection& connection);
  /// Returns the level's bytes, or fails if they do not match the offered hash.
  [[nodiscard]] Result<Bytes> level();
  /// Tells the server that the game has loaded the level. Returns the offer.
  [[nodiscard]] LevelOffer finish(Connection& connection);
  [[nodiscard]] Time offered_at() const { return offered_at_; }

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
