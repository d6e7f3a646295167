#include "client/session/level_loader.hpp"

namespace tb {
namespace {

constexpr Duration report_interval = 250ms;

void tell(Connection& connection, MessageKind kind, Epoch epoch,
          std::optional<float> progress = std::nullopt) {
  const std::array message{static_cast<std::uint8_t>(kind), static_cast<std::uint8_t>(epoch),
                           static_cast<std::uint8_t>(progress.value_or(0) * UINT8_MAX)};
  // Only a server that never acknowledges can leave no room.
  static_cast<void>(connection.queue(Bytes(message).first(progress ? 3 : 2)));
}

bool matches(const LevelInfo& level, Bytes bytes) {
  return bytes.size() == level.size && sha256(bytes) == level.hash;
}

}  // namespace

void LevelLoader::on_offer(Time now, const LevelOffer& offer) {
  offered_ = {offer, nullptr};
  offered_at_ = now;
  stage_ = Stage::offered;
  download_progress_ = 0;
}

bool LevelLoader::wants(const BulkBlock& block) const {
  return stage_ == Stage::downloading && block.tag == static_cast<std::uint32_t>(offered_.offer.epoch) &&
         block.size == offered_.offer.level.size;
}

Result<std::optional<Bytes>> LevelLoader::fetch(Connection& connection) {
  if (stage_ == Stage::offered) {
    if (connection.has_bulk()) connection.bulk(BulkKind::level).drop_incoming();
    offered_.bytes = find_here();
    if (offered_.bytes) {
      announce(connection);
    } else if (offered_.offer.is_downloadable) {
      tell(connection, MessageKind::want_level, offered_.offer.epoch);
      stage_ = Stage::downloading;
    } else {
      return fail("the server does not send its level, and this client lacks it or has another version: " +
                  std::string(offered_.offer.level.name.view()));
    }
  }
  if (stage_ == Stage::downloading) {
    if (const Result<> taken = take_download(connection); !taken) return fail(taken.error());
  }
  if (stage_ != Stage::announced || connection.sender().acknowledged() <= announcement_)
    return std::optional<Bytes>();
  return std::optional<Bytes>(*offered_.bytes);
}

void LevelLoader::on_game_took_level() {
  stage_ = Stage::idle;
  loading_ = std::move(offered_);
}

SharedBuffer LevelLoader::find_here() const {
  const LevelInfo& level = offered_.offer.level;
  if (matches(level, {})) return share_copy({}, config_.hooks.memory);
  if (SharedBuffer cached = cache_.find(level.hash)) return cached;
  const auto found = config_.find_level ? config_.find_level(level) : std::nullopt;
  return found && matches(level, *found) ? share_copy(*found, config_.hooks.memory) : nullptr;
}

Result<> LevelLoader::take_download(Connection& connection) {
  BulkStream& stream = connection.bulk(BulkKind::level);
  BulkReceiver* download = stream.incoming();
  if (download == nullptr) return {};
  download_progress_ =
      static_cast<float>(download->arrived()) / static_cast<float>(std::max(download->size(), 1U));
  if (!download->is_complete()) return {};
  if (!matches(offered_.offer.level, download->bytes())) return fail("the level does not match its hash");
  offered_.bytes = std::allocate_shared<Buffer>(std::pmr::polymorphic_allocator<Buffer>(config_.hooks.memory),
                                                std::move(download->bytes()));
  stream.drop_incoming();
  announce(connection);
  if (config_.keep_level) config_.keep_level(offered_.offer.level, *offered_.bytes);
  return {};
}

void LevelLoader::announce(Connection& connection) {
  cache_.add(offered_.offer.level.hash, offered_.bytes);
  announcement_ = connection.sender().pushed();
  tell(connection, MessageKind::level_progress, offered_.offer.epoch, 0);
  stage_ = Stage::announced;
  download_progress_ = 1;
}

std::optional<LevelOffer> LevelLoader::report(Time now, float progress, Connection& connection) {
  if (!(progress >= 1)) {
    if (now < reported_at_ + report_interval) return std::nullopt;
    reported_at_ = now;
    tell(connection, MessageKind::level_progress, loading_->offer.epoch, progress > 0 ? progress : 0);
    return std::nullopt;
  }
  const Found loaded = *std::exchange(loading_, std::nullopt);
  // It follows the messages that the game sent while it loaded.
  connection.queue_low_priority(std::array{static_cast<std::uint8_t>(MessageKind::level_ready),
                                           static_cast<std::uint8_t>(loaded.offer.epoch)});
  return stage_ == Stage::idle ? std::optional(loaded.offer) : std::nullopt;
}

}  // namespace tb
