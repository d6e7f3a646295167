#pragma once

#include "cli/local_bots.hpp"
#include "cli/match.hpp"
#include "cli/shot_log.hpp"

namespace cli {

/// The arena on a tb::Host: its settings, maps, chat and scores, and the bots in its own process.
class ArenaHost {
 public:
  explicit ArenaHost(int bots);
  ArenaHost(const ArenaHost&) = delete;
  ArenaHost& operator=(const ArenaHost&) = delete;

  /// After this the host's console takes settings, and `map` chooses the first map.
  [[nodiscard]] tb::Result<> create(tb::HostConfig config);
  /// `map` overrides that choice. `shots` must outlive this.
  [[nodiscard]] tb::Result<> start(const arena::MapFile& map, std::uint64_t seed, ShotLog& shots);
  void tick();

  [[nodiscard]] tb::Host& host() { return *host_; }
  [[nodiscard]] arena::Arena& game() { return *arena_; }
  [[nodiscard]] std::uint64_t deaths() const { return arena_->deaths(); }

 private:
  /// A new `map_rotation` on a running server, whose maps another thread is loading.
  struct RotationChange {
    std::vector<arena::MapFile> maps;
    std::future<tb::Result<std::vector<arena::MapWarnings>>> checked;
    std::promise<tb::Console::Output> answer = {};
  };

  [[nodiscard]] tb::HostedGame hooks();
  [[nodiscard]] tb::Result<arena::MapFile> find_map(const std::string& name, const std::string& level);
  tb::Result<> change_map(const arena::MapFile& file);
  tb::Result<> read_rotation();
  void finish_rotation_change();
  void follow_rules();
  void log(arena::LogTopic topic, std::string_view line);

  int bot_count_;
  MatchSettings settings_ = MatchSettings::for_serving();
  std::optional<arena::MapFile> map_;  ///< What a config file asked for.
  std::vector<arena::MapFile> rotation_;
  std::string rotation_text_;  ///< The value of `map_rotation` that `rotation_` came from.
  arena::LevelCache levels_;
  std::weak_ptr<const arena::Level> oldest_level_;  ///< The bots may keep it for a while after the match.
  std::unique_ptr<arena::Arena> arena_;
  std::unique_ptr<tb::Host> host_;
  std::unique_ptr<LocalBots> bots_;
  std::optional<RotationChange> rotation_change_;
};

}  // namespace cli
