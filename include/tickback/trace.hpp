#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <tickback/captured_shot.hpp>
#include <tickback/logon.hpp>
#include <tickback/time.hpp>
#include <vector>

// What a demo records about the netcode itself, for any game and with no wiring. `Demo::read_trace` gives it
// back, and `tickback inspect` shows it.

namespace tb {

/// A client has taken a seat, or was in it when the recording began.
struct TracedPlayer {
  Tick tick;
  ClientId client;
  PlayerName name;  ///< Players choose their names, so treat it as untrusted text.
};

/// What a demo keeps of a `CapturedShot`.
struct TracedRay {
  using Side = CapturedShot::Side;

  struct Target {
    EntityId entity;
    std::string type;
    ClientId owner;
    std::vector<Hitbox> hitboxes;
  };

  Side side = Side::server;
  ShotKind kind = ShotKind::ray;
  /// The client sent this over the network, so it is only that client's word. It has at most one target, with
  /// no owner, and in place of its hitboxes a sphere of no size at the centre of the first.
  bool is_reported = false;
  ClientId shooter;
  Tick tick;
  std::uint32_t number = 0;  ///< With `shooter` and `tick`, it pairs the two sides.
  Ray ray;
  Hit hit;
  bool clamped = false;
  Duration view_age{};  ///< How long before its command the view showed others.
  /// The entity that was hit. After a miss, the one nearest to the ray's direction, and the nearest that a
  /// client owns.
  std::vector<Target> targets;
};

/// One field in which a client's prediction was wrong.
struct TracedCorrection {
  ClientId client;
  Tick since, until;  ///< It went wrong in the commands from the one to the other.
  EntityId entity;
  std::string field;  ///< An array's has the index of its first wrong number, as in "player.ammo[2]".
  std::string predicted, actual;
};

/// Makes "player.ammo[]" of "player.ammo[2]", so that all of an array counts as one field.
[[nodiscard]] inline std::string without_indices(std::string_view field) {
  std::string name;
  for (const char letter : field) {
    if (!name.ends_with('[') || letter == ']') name += letter;
  }
  return name;
}

/// Something that the server did with a command, which its client could not have predicted.
struct TracedCause {
  enum class Kind : std::uint8_t {
    command_lost,    ///< It never came, and a neutral one was run.
    effect_forced,   ///< An effect reached its deadline before the client ran it.
    tuning_late,     ///< The client may not have had the tuning yet.
    server_state,    ///< The step used history, or an entity that the client was not predicting.
    outside_change,  ///< After it, a hook or another player changed what the client predicts.
    view_differed,   ///< The view was clamped, or the server does not rewind exactly.
  };

  ClientId client;
  Tick tick;
  Kind kind = Kind::outside_change;
};

/// One client's connection as the server measures it, once a second.
struct TracedLink {
  Tick tick;
  ClientId client;
  Duration round_trip{};
  Duration view_age{};  ///< How old the view of its last command was when that ran.
  float loss_down = 0, loss_up = 0;
  std::uint64_t corrections = 0;  ///< Since it connected.
};

/// All the UDP payload since the recording began.
struct TracedTraffic {
  enum class Use : std::uint8_t {
    entities,
    own_state,
    snapshot_headers,  ///< With the lists of entities.
    sleepers,
    events,
    effects,
    messages,
    packets,  ///< The rest: packet headers, acks, handshakes, what was sent again, levels and bulk transfers.
  };

  struct Part {
    Use use = Use::packets;
    std::string name;  ///< A field or a type, where the use has those.
    std::uint64_t bytes = 0;
  };

  std::uint64_t received = 0;
  /// They add up to what the server sent. Without `ServerConfig::measure_fields`, the total of the first
  /// three uses is exact, but its shares are estimated from one client's part of each snapshot.
  std::vector<Part> sent;
};

/// Any of these may be empty. What they are given lasts only for the call. Records come in the order in which
/// they were made, so either side of a shot may come first.
struct TraceVisitor {
  /// A level has begun. Each three corners are a triangle of `Game::level_triangles`.
  std::function<void(Tick, std::span<const Vec3>)> level = {};
  std::function<void(const TracedPlayer&)> player = {};
  std::function<void(const TracedRay&)> ray = {};
  std::function<void(const TracedCorrection&)> correction = {};
  std::function<void(const TracedCause&)> cause = {};
  std::function<void(const TracedLink&)> link = {};
  std::function<void(const TracedTraffic&)> traffic = {};
};

}  // namespace tb
