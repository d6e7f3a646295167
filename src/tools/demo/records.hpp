#pragma once

#include <tickback/demo.hpp>
#include <variant>

#include "protocol/control/game_clock.hpp"
#include "sim/step/replay_observer.hpp"
#include "tools/demo/schemas.hpp"

// What a demo is a sequence of. Codes and lists are borrowed, and laid out as the demo's own schemas say.

namespace tb::demo {

struct LevelRecord {
  Tick tick;
  Bytes level;
};

struct SeatRecord {
  DemoPlayer player;
  bool plays = false;
};

struct TuningRecord {
  Tick from;
  Codes codes;
};

/// A client's own entities, as the command of a tick left them.
struct PredictedStateRecord {
  ClientId client;
  Tick tick;
  Codes codes;
};

/// Its `predicted_state` is not stored: a PredictedStateRecord comes first.
using CommandRecord = ReplayObserver::Command;

struct EventRecord {
  EventHeader header;
  ClientId about;
  Item event;
};

/// An effect that the client's next command runs.
struct EffectRecord {
  ClientId client;
  Tick applied_at;
  Item effect;
};

struct MessageRecord {
  Item message;
};

/// Every entity as teammates see it. This record ends a tick.
struct SnapshotStateRecord {
  Tick tick;
  Codes codes;
  Entries live;
};

/// One version of a client's sleepers or, with no client, of the server's. A version that is not above the
/// last starts the set afresh.
struct SleepersRecord {
  ClientId client;
  Sleepers::Version version = 0;
  Tick tick;
  Codes codes;      ///< A snapshot state with the new records.
  Entries changed;  ///< One that is marked as deferred is removed.
};

struct TimeScaleRecord {
  Tick from;
  int per_mille = GameClock::full_speed;
};

/// What one datagram told a client of the last snapshot state.
struct PacketRecord {
  ClientId client;
  SnapshotPacket packet;
  Entries entries;
};

using Record = std::variant<LevelRecord, SeatRecord, TuningRecord, PredictedStateRecord, CommandRecord,
                            EventRecord, MessageRecord, SnapshotStateRecord, PacketRecord, EffectRecord,
                            SleepersRecord, TimeScaleRecord>;

/// For std::visit.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

/// A level is a chunk of its own.
enum class Tag : std::uint8_t {
  seat,
  tuning,
  predicted_state,
  command,
  event,
  message,
  snapshot_state,
  packet,
  effect,
  sleepers,
  time_scale
};

enum CommandMark : std::uint8_t {
  clamped_mark = 1,
  neutral_mark = 2,
  dead_reckons_mark = 4,
  own_pose_mark = 8,
  sleepers_mark = 16
};

// The format stores these as they are.
static_assert(static_cast<int>(RewindBasis::history) == 1 && static_cast<int>(RewindBasis::present) == 2);
static_assert(ViewStamp::span == 128 && ViewStamp::max_blends >= 3 && Moment::fraction_bits == 12);
static_assert(life_code(1, false) == 2 && life_code(0, true) == 1);

/// What a chunk's numbers are differences from. Its writer and its reader each keep one.
struct Context {
  struct Client {
    std::vector<Code> own, own_pose, input;
    Tick own_tick, due;
    ViewStamp stamp;
    PacketId packet = 0;
    std::vector<Entry> entries;
    bool is_fresh = false;
  };

  explicit Context(const Schemas& of)
      : schemas(&of), clients(static_cast<std::size_t>(of.params.max_clients)) {
    restart();
  }

  void restart() {
    tick = {};
    snapshots = schemas->empty_snapshot;
    live.clear();
    changed_sleepers.clear();
    for (Client& client : clients) client.is_fresh = false;
  }

  [[nodiscard]] Client& of(ClientId id) {
    Client& client = clients[id.seat];
    if (std::exchange(client.is_fresh, true)) return client;
    client.own = schemas->empty_predicted;
    client.own_pose.assign(client.own.size(), 0);
    client.input = schemas->registry.command().exact.defaults;
    client.own_tick = client.due = {};
    client.stamp = {};
    client.packet = 0;
    client.entries.clear();
    return client;
  }

  const Schemas* schemas;
  std::vector<Client> clients;
  Tick tick;
  std::vector<Code> snapshots;
  std::vector<Entry> live, changed_sleepers;
};

}  // namespace tb::demo
