#pragma once

#include <string>
#include <tickback/export.hpp>
#include <tickback/game.hpp>
#include <vector>

namespace tb {

/// Something in a game's step that a client cannot be sure to predict.
struct StepFault {
  enum class Kind : std::uint8_t {
    /// One state and one command gave two results, so the step uses something else: a clock, a global, or a
    /// member of the Game that changes.
    not_deterministic,
    /// The step set a member of an entity or an event that `describe` leaves out.
    changes_undescribed,
    /// The result depends on a member that `describe` leaves out, which a client has only at its default.
    reads_undescribed,
    /// The step wrote to a `set_by_server` field, which the library undoes.
    changes_server_field,
  };

  Kind kind = Kind::not_deterministic;
  /// Such as "player.heat", "the spawning of rocket", or "player at bytes 12 to 15 (after origin, before
  /// ammo)".
  std::string where;
  std::string example;      ///< The values involved, the first time that the fault was found.
  Tick tick{};              ///< The tick of the first step that had the fault.
  ClientId client{};        ///< The client whose step that was.
  std::uint64_t steps = 0;  ///< How many steps had this fault.
};

/// Describes the fault in one line.
[[nodiscard]] TB_API std::string to_string(const StepFault& fault);

struct StepFindings {
  std::uint64_t steps = 0;        ///< How many steps were checked.
  std::vector<StepFault> faults;  ///< Each distinct fault once, in the order found.
};

/// Give this to a Lab or a Server in place of your game. It runs each step as usual, then twice more on a
/// twin that has only what a client has, and compares the entities and events. The match goes as it would
/// have.
///
///     tb::StepCheck check(game, twin);
///     tb::Lab lab = tb::Lab::create(check, {}).value();
class TB_API StepCheck final : public Game {
 public:
  /// Both must outlive it. `twin` is another instance, made as a client's is, and is asked only to load and
  /// step. It may be `game` itself, but then a step that reads what the server's hooks left in `game` passes.
  StepCheck(Game& game, Game& twin) : game_(game), twin_(twin) {
    on_shot = [&game](const CapturedShot& shot) {
      if (game.on_shot) game.on_shot(shot);
    };
  }

  [[nodiscard]] const StepFindings& findings() const { return findings_; }

  void describe(Types& types) const override;
  Result<> load(Bytes level) override;
  void step(Step& step) const override;
  void begin(Server& server) override;
  void join(Server& server, ClientId client) override;
  void leave(Server& server, ClientId client, const Disconnect& why) override;
  void tick_world(Server& server) override;
  void resolve(Server& server) override;
  [[nodiscard]] std::vector<Vec3> level_triangles() const override { return game_.level_triangles(); }
  std::optional<Focus> focus(Server& server, const Viewer& viewer) override;
  float relevance(Server& server, const Viewer& viewer, EntityId entity) override;

 private:
  Game& game_;
  Game& twin_;
  mutable StepFindings findings_;
};

}  // namespace tb
