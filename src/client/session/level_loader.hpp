#pragma once

#include <tickback/client.hpp>

#include "client/session/level_cache.hpp"
#include "net/channel/connection.hpp"
#include "protocol/control/messages.hpp"

namespace tb {

/// Finds or fetches the level that the server offers, checks it against its hash, and tells the server how
/// its loading goes. Each frame calls `fetch` until it gives a level, and then `report` until the game is
/// done.
class LevelLoader {
 public:
  /// `config` must outlive it.
  explicit LevelLoader(const ClientConfig& config) : config_(config), cache_(config.hooks.memory) {}

  /// Notes the server's offer of a level. A download in progress is dropped, but the game finishes loading
  /// first.
  void on_offer(Time now, const LevelOffer& offer);
  /// Whether a block is of the level that was asked for.
  [[nodiscard]] bool wants(const BulkBlock& block) const;

  /// Returns the level once the game should load it. The bytes last until `report` is given 1.
  [[nodiscard]] Result<std::optional<Bytes>> fetch(Connection& connection);
  /// Call it when `Game::load` has returned. If that threw, `fetch` gives the level again.
  void on_game_took_level();
  [[nodiscard]] bool is_game_loading() const { return loading_.has_value(); }
  /// Takes the game's progress. At 1 it returns the level's offer, unless a newer has come meanwhile.
  [[nodiscard]] std::optional<LevelOffer> report(Time now, float progress, Connection& connection);

  [[nodiscard]] Time offered_at() const { return offered_at_; }
  [[nodiscard]] float download_progress() const { return download_progress_; }

 private:
  enum class Stage : std::uint8_t { idle, offered, downloading, announced };

  struct Found {
    LevelOffer offer;
    SharedBuffer bytes;
  };

  [[nodiscard]] SharedBuffer find_here() const;
  [[nodiscard]] Result<> take_download(Connection& connection);
  void announce(Connection& connection);

  const ClientConfig& config_;
  LevelCache cache_;
  Stage stage_ = Stage::idle;
  Found offered_;
  Time offered_at_;
  float download_progress_ = 0;
  /// The game may block while it loads, so it starts only once the server has acknowledged this message.
  MessageNumber announcement_ = 0;

  std::optional<Found> loading_;  ///< What the game is loading.
  Time reported_at_ = Time::min();
};

}  // namespace tb
