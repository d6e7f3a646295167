#pragma once

#include <deque>
#include <map>

#include "window/scene/effects.hpp"
#include "window/scene/frame.hpp"

namespace window {

/// A sound to start.
struct Cue {
  arena::Sound sound = arena::Sound::jump;
  std::optional<Vec3> place = std::nullopt;  ///< Without one, it is in the listener's head.
  float gain = 1;
  float pitch = 1;
};

/// What the HUD tells of recent events. Times are those of `Picture::seconds`.
struct Feedback {
  static constexpr float never = -1000;

  struct Death {
    float at = never;
    std::string killer, victim;  ///< No killer, for a death by the map.
    Colour killer_colour, victim_colour;
    arena::Weapon weapon = arena::Weapon::machinegun;
    bool is_viewers = false;
  };
  struct Wound {
    float at = never;
    Vec3 from;
  };

  Vec3 aimed_at;  ///< Where a shot would end. It is straight ahead, but for a moment on stairs.
  tb::ClientId aimed_player;
  float hit_at = never, killed_at = never, noticed_at = never;
  std::string notice;
  std::deque<Death> deaths;
  std::deque<Wound> wounds;
};

/// Turns frames into pictures and sounds. Start a new one after a jump in time or a change of level.
class Stage {
 public:
  struct Taste {
    float field_of_view = 100;
    bool smooth_stairs = true;
  };

  void show(const Frame& frame, Taste taste);

  /// Overlays and markers may be added, until the next `show`.
  [[nodiscard]] Picture& picture() { return picture_; }
  /// Those of the last `show`.
  [[nodiscard]] const std::vector<Cue>& cues() const { return cues_; }
  [[nodiscard]] const Feedback& feedback() const { return feedback_; }

 private:
  /// What is remembered of a player or a bolt from frame to frame.
  struct Trail {
    Vec3 position;
    float travelled = 0;
    float fired_at = Feedback::never;
    std::optional<tb::Departure> departure = std::nullopt;
    bool seen = false;
  };

  // stage.cpp
  void place_camera(const Frame& frame, const tb::Collision& world, Taste taste);
  void draw_players(const Frame& frame, const tb::Collision& world);
  void draw_other(const Frame& frame, tb::ClientId owner, const arena::Player& player, const Trail& trail,
                  const tb::Collision& world);
  void draw_hand(const Frame& frame, const arena::Player& me, const Trail& trail);
  void draw_bolts(const Frame& frame, const tb::Collision& world);
  void draw_fixtures(const Frame& frame);
  [[nodiscard]] Vec3 muzzle_of(const Frame& frame, tb::ClientId client, Vec3 otherwise) const;

  // reactions.cpp
  void react(const Frame& frame, const tb::Collision& world);
  void react(const Frame& frame, const tb::Event& event, const arena::Shot& shot, const tb::Collision& world);
  void react(const Frame& frame, const tb::Event& event, const arena::Blast& blast);
  void react(const Frame& frame, const tb::Event& event, const arena::Kill& kill);
  void react(const Frame& frame, const tb::Event& event, const arena::Hurt& hurt);
  void react(const Frame& frame, const tb::Event& event, const arena::Noise& noise);
  void react(const Frame& frame, const tb::Event& event, const arena::Grab& grab);
  void react(const Frame& frame, const tb::Event& event, const arena::Gain& gain);
  void mark_hit();
  void notify(std::string notice);

  Picture picture_;
  Effects effects_;
  Feedback feedback_;
  std::vector<Cue> cues_;
  std::map<tb::EntityId, Trail> trails_;
  tb::Time now_;
  Basis hand_;
  std::optional<Vec3> stood_at_;  ///< The viewer, if on still ground in the last frame.
  float stair_lag_ = 0;
  float slump_ = 0;   ///< From 0 to 1, as the dead viewer sinks.
  float raised_ = 0;  ///< From 0 to 1, as a weapon comes up.
  float bob_ = 0;
  arena::Weapon held_ = arena::Weapon::machinegun;
};

}  // namespace window
