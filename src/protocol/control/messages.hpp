#pragma once

#include <optional>
#include <tickback/ids.hpp>
#include <tickback/level.hpp>
#include <tickback/logon.hpp>

#include "base/bits.hpp"
#include "protocol/control/session_parameters.hpp"

// The reliable messages, and the headers of unreliable payloads. docs/protocol.md gives the layouts.

#include "base/memory.hpp"

namespace tb {

/// Counts a server's levels, and wraps. Payloads and messages with an earlier level's epoch are ignored.
enum class Epoch : std::uint8_t {};

enum class MessageKind : std::uint8_t {
  welcome,      ///< To the client: its seat, the session parameters and the logon.
  level,        ///< To the client: the offer of a level to load.
  want_level,   ///< To the server: a request to download the level.
  level_ready,  ///< To the server: the level is loaded.
  events,       ///< To the client.
  game,         ///< Either way: one of the game's own messages.
  policy,       ///< To the client.
  tuning,       ///< To the client: a tick, and the game's tuning from then on.
  status,       ///< To the server.
  path_echo,    ///< To the server: the token of a probe.
  /// To the client: whether this page ends a version, the version's low bits, and the changes.
  compression_model,
  effect,    ///< To the client: an epoch, the tick at which the effect was applied, and the effect.
  sleepers,  ///< To the client: an epoch, a tick, and the changes that make the next version of its sleepers.
  time_scale,         ///< To the client: a change in how fast game time passes.
  level_progress,     ///< To the server: an epoch, and how far the game has got with loading, in 255ths.
  shot_report,        ///< To the server, for its demo.
  correction_report,  ///< The same.
};

enum class PayloadKind : std::uint8_t { commands, snapshot, snapshot_fragment };

struct PayloadHeader {
  PayloadKind kind;
  Epoch epoch;

  void write(BitWriter& out) const {
    out.write(static_cast<std::uint32_t>(kind), 2);
    out.write_enum(epoch);
  }
  [[nodiscard]] static PayloadHeader read(BitReader& in) {
    return {static_cast<PayloadKind>(in.read(2)), in.read_enum<Epoch>()};
  }
};

/// What a client says in the last message of its handshake.
struct Greeting {
  static constexpr std::size_t max_credentials_size = 512;
  static constexpr std::size_t max_password_size = 128;

  std::uint64_t fingerprint = 0;
  PlayerName name;
  Bytes credentials;
  Duration smoothing{};  ///< Its `ClientConfig::fade`, which the server needs to reproduce its own pose.
  std::string_view password = {};  ///< It has no zero byte.

  [[nodiscard]] Buffer write(Memory memory = default_memory()) const;
  /// The result points into `bytes`.
  [[nodiscard]] static std::optional<Greeting> read(Bytes bytes);
};

struct Welcome {
  ClientId client;
  SessionParameters params;
  Logon logon;

  void write(BitWriter& out) const;
  /// Returns nothing unless the message is well formed and within every limit.
  [[nodiscard]] static std::optional<Welcome> read(BitReader& in);
};

/// The settings that a server may change at any time, and that its clients must know.
struct Policy {
  Duration max_rewind{};
  bool allow_switches = false;
  bool wants_reports = false;  ///< A demo is being written, which keeps each shot and correction.

  void write(BitWriter& out) const;
  [[nodiscard]] static std::optional<Policy> read(BitReader& in);
  friend bool operator==(const Policy&, const Policy&) = default;
};

/// A client's `Switches::rewind`, and how many corrections it has had since its last status.
struct Status {
  bool rewind = true;
  std::uint8_t new_corrections = 0;

  void write(BitWriter& out) const;
  [[nodiscard]] static std::optional<Status> read(BitReader& in);
};

struct LevelOffer {
  Epoch epoch{};
  Tick tick;  ///< Sent in full, so that later ticks need only their low bits.
  LevelInfo level;
  bool is_downloadable = true;

  void write(BitWriter& out) const;
  [[nodiscard]] static std::optional<LevelOffer> read(BitReader& in);
};

/// Precedes each event in an `events` message. Its ticks are written relative to the message's first tick.
struct EventHeader {
  ClientId source;
  Tick ran;  ///< When it happened on the server.
  Tick due;  ///< The tick of the command that emitted it.

  void write(Tick first, BitWriter& out) const;
  [[nodiscard]] static EventHeader read(Tick first, BitReader& in);
};

/// How many low bits of a tick are sent. They cover two minutes either way at the highest tick rate.
inline constexpr int tick_bits = 16;

}  // namespace tb
