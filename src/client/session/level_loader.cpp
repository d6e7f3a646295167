#include "client/session/level_loader.hpp"

namespace tb {
namespace {

void tell(MessageKind kind, Epoch epoch, Connection& connection) {
  // The game's messages leave half of the window free, so only a server that never acknowledges can fill it.
  const std::array message{static_cast<std::uint8_t>(kind), static_cast<std::uint8_t>(epoch)};
  static_cast<void>(connection.queue(message));
}

}  // namespace

void LevelLoader::on_offer(Time now, const LevelOffer& offer) {
  offer_ = offer;
  offered_at_ = now;
  download_.reset();
}

bool LevelLoader::fetch(Connection& connection) {
  if (!offer_) return false;
  if (!download_ && loaded_ != offer_->hash) {
    download_.emplace(offer_->size, bytes_.get_allocator().resource());
    if (!download_->complete()) tell(MessageKind::want_level, offer_->epoch, connection);
  }
  return !download_ || download_->complete();
}

ReceiveResult LevelLoader::on_block(Epoch epoch, BitReader& in) {
  if (!download_ || epoch != offer_->epoch) return ReceiveResult::taken;
  const std::uint32_t block = in.read_varying(10);
  return download_->add(block, in.read_rest()) ? ReceiveResult::taken : ReceiveResult::malformed;
}

Result<Bytes> LevelLoader::level() {
  if (download_) {
    bytes_.assign(download_->bytes().begin(), download_->bytes().end());
    loaded_ = sha256(bytes_);
    download_.reset();
  }
  if (loaded_ != offer_->hash) return fail("the level does not match its hash");
  return Bytes(bytes_);
}

LevelOffer LevelLoader::finish(Connection& connection) {
  const LevelOffer offer = *std::exchange(offer_, std::nullopt);
  tell(MessageKind::level_ready, offer.epoch, connection);
  return offer;
}

}  // namespace tb
