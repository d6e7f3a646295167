#pragma once

#include <set>
#include <tickback/game.hpp>
#include <tickback/random.hpp>

#include "arena/relevancy/visibility_culler.hpp"
#include "arena/server/hitbox_reporter.hpp"
#include "arena/server/killcam_sender.hpp"
#include "arena/server/roster.hpp"
#include "arena/server/rotation.hpp"
#include "arena/server/supplies.hpp"
#include "arena/shared/shot_records.hpp"

namespace tb {
struct HitClaim;
}

namespace arena {

class RecordedTargets;

enum class LogTopic : std::uint8_t { chat, kill, match, warning };

/// The arena's rules. Its members are defined in the files beside this one. Both ends run step.cpp and
/// combat.cpp, and only the server runs referee.cpp, requests.cpp, match.cpp, interest.cpp and recording.cpp.
class Arena final : public tb::Game {
 public:
  /// For the server's instance only.
  struct ServerOptions {
    std::uint64_t seed = 1;              ///< For the choice of spawns.
    RecordedTargets* targets = nullptr;  ///< Must outlive the arena.
    ShotSink shots = {};
    /// Told of each join, and with a reason of each leave.
    std::function<void(const tb::Server&, tb::ClientId, const tb::Disconnect*)> roster = {};
    /// Played in turn after each match, going on from the one being played. Without any, the
    /// same map is played again.
    std::vector<MapFile> rotation = {};
    /// Takes a line of plain text for each chat, kill, match and map.
    std::function<void(LogTopic, std::string_view)> log = {};
    /// Told of each command in which a player pulled the trigger, but was already dead.
    std::function<void(tb::ClientId, tb::Tick)> dead_trigger = {};
  };

  /// `levels` must outlive it.
  explicit Arena(LevelCache& levels) : levels_(levels) {}
  Arena(LevelCache& levels, ServerOptions options)
      : levels_(levels), options_(std::move(options)), random_(options_.seed) {
    on_shot = recorder_for(std::move(options_.shots));
  }

  void describe(tb::Types& types) const override;
  tb::Result<> load(tb::Bytes blob) override;
  void step(tb::Step& step) const override;

  void begin(tb::Server& server) override;
  void join(tb::Server& server, tb::ClientId client) override;
  void leave(tb::Server& server, tb::ClientId client, const tb::Disconnect& why) override;
  void tick_world(tb::Server& server) override;
  void resolve(tb::Server& server) override;
  [[nodiscard]] std::vector<tb::Vec3> level_triangles() const override { return triangles_of(level_->map); }
  std::optional<tb::Focus> focus(tb::Server& server, const tb::Viewer& viewer) override;
  float relevance(tb::Server& server, const tb::Viewer& viewer, tb::EntityId entity) override;
  [[nodiscard]] bool has_parallel_relevancy() const override { return true; }

  // For the host of a server, between ticks.

  /// Call it after each `Server::update`. It changes the map when the next is due and ready, and never waits.
  void advance(tb::Server& server);
  /// Prepares a map on another thread, and has `advance` change to it. It fails at once only if the file is
  /// missing or another map is being prepared; a later failure is logged, and the match goes on.
  tb::Result<> change_map(const MapFile& file);
  void set_rotation(std::vector<MapFile> rotation) { rotation_.set_maps(std::move(rotation)); }
  /// Logs a map's warnings, unless they have been logged before. `advance` does so for each map it prepares.
  void warn_once(const MapWarnings& warnings);
  /// Blocks while a map is being prepared, so that a run in virtual time can be repeated.
  void wait_for_map() const { rotation_.wait(); }
  [[nodiscard]] bool is_preparing_a_map() const { return rotation_.is_busy(); }
  /// Physics reach everyone a second from now, and limits hold at once. Returns the names of the settings
  /// that differ from this map's and wait for the next.
  std::vector<std::string> apply(tb::Server& server, const Rules& rules);
  /// Chat from the server, to everyone.
  void say(tb::Server& server, std::string_view text);
  /// Records a demo from now on. If the disk fails, that is logged and the match goes on.
  [[nodiscard]] tb::Result<> record(tb::Server& server, const std::string& path);
  /// Fails if the recording did, at any time.
  tb::Result<> stop_recording();
  /// As last applied.
  [[nodiscard]] const Rules& rules() const { return rules_; }
  /// A client's name, side and score. Null until it has joined.
  [[nodiscard]] const Standing* standing(tb::ClientId client) const { return roster_.find(client); }
  [[nodiscard]] const MatchState& match() const { return match_; }
  [[nodiscard]] std::string_view map_name() const { return level_->name; }

  /// Null until one is loaded.
  [[nodiscard]] const std::shared_ptr<const Level>& level() const { return level_; }
  /// On the server: deaths so far.
  [[nodiscard]] std::uint64_t deaths() const { return deaths_; }

 private:
  void move(tb::Step& step, Player& me, const Input& input) const;
  void apply_triggers(tb::Step& step, Player& me, const tb::Touched& touched,
                      const tb::MovingWorld& world) const;

  void pull_trigger(tb::Step& step, tb::EntityId id, Player& me, const Input& input) const;
  void fire_rays(tb::Step& step, Weapon weapon, const Muzzle& muzzle) const;
  void fire_bolt(tb::Step& step, Player& me, const Muzzle& muzzle, tb::Vec3 velocity) const;
  void fly_bolts(tb::Step& step, Player& me) const;
  void explode(tb::Step& step, Player& me, const Bolt& bolt, const tb::Impact& impact) const;

  void apply_hits(tb::Server& server, const tb::Event& event, const Shot& shot);
  void apply_hits(tb::Server& server, const tb::Event& event, const Blast& blast);
  /// Whether a direct hit counts. A demo is told of one that will do no harm.
  bool validate_hit(tb::Server& server, const tb::HitClaim& claim, const tb::MovingWorld& world);
  void apply_burns(tb::Server& server);
  void hurt(tb::Server& server, const Kill& cause, Player& victim, int damage, tb::Vec3 from);
  void announce_death(tb::Server& server, Player& victim, const Kill& cause);
  void update_dead_players(tb::Server& server);
  void move_to_a_spawn(tb::Server& server, Player& player);
  void spawn(tb::Server& server, Player& player);

  void update_recorder(tb::Server& server);

  void handle_requests(tb::Server& server);
  bool passes_rate_limit(const tb::Server& server, tb::ClientId client);
  void relay(tb::Server& server, tb::ClientId client, const Say& said);
  /// Returns the side that the client gets, which suits the match.
  Side take_side(tb::Server& server, tb::ClientId client, Side wanted);
  void change_side(tb::Server& server, tb::ClientId client, Side wanted);

  void update_culler(tb::Server& server);

  void begin_match(tb::Server& server);
  void check_limits(const tb::Server& server);
  /// Evens the teams once they have been uneven for a while.
  void watch_teams(tb::Server& server);
  void even_teams(tb::Server& server);
  void receive(Rotation::Outcome outcome);
  void log(LogTopic topic, std::string_view line) const;

  LevelCache& levels_;
  ServerOptions options_;
  tb::Random random_{0};
  std::shared_ptr<const Level> level_;
  std::uint64_t deaths_ = 0;
  tb::Tick resolved_{-1};
  mutable HitboxReporter hitbox_reporter_;  ///< Steps only write to it, so it cannot change their results.
  ItemManager item_manager_;
  Roster roster_;
  std::vector<tb::Duration> asking_until_;  ///< By seat, for the rate limit.
  tb::Duration talking_until_{};
  tb::Recorder recorder_;
  tb::Result<> recording_;
  KillcamSender killcams_;

  std::optional<VisibilityCuller> culler_;  ///< Made when a level first needs it.
  /// The client that `focus` was last called for. Each task has one, in a cache line of its own.
  struct alignas(64) CurrentViewer {
    tb::Focus focus;
    Side side = Side::free;
    bool culls = false;
  };
  std::vector<CurrentViewer> current_viewers_{tb::Tasks::most};

  Rules rules_;  ///< For settings that only change with the map, read `level_->rules`.
  MatchState match_;
  tb::Tick began_;
  int seconds_uneven_ = 0;
  std::set<std::size_t> warned_of_;  ///< Hashes of the maps whose warnings have been logged.
  Rotation rotation_{options_.rotation, levels_.navigation()};
  std::optional<PreparedLevel> next_level_;
  bool changes_at_once_ = false;  ///< The host asked for the next level.
};

/// What a hit from `from` adds to a player's velocity.
[[nodiscard]] tb::Vec3 knockback_of(const Player& player, tb::Vec3 from, float damage);

}  // namespace arena
