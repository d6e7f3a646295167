#pragma once

#include <map>
#include <memory>
#include <tickback/export.hpp>
#include <tickback/game.hpp>
#include <tickback/logon.hpp>
#include <tickback/trace.hpp>
#include <vector>

namespace tb {

namespace demo {
class Archive;
}

/// A player of a demo. Players choose their names, so treat them as untrusted text.
struct DemoPlayer {
  ClientId client;
  PlayerName name;
  Team team = Team::none;

  friend bool operator==(const DemoPlayer&, const DemoPlayer&) = default;
};

struct DemoSummary {
  using Counts = std::map<std::string, std::uint64_t, std::less<>>;

  /// One player's time in one level.
  struct Stay {
    DemoPlayer player;
    Duration from{}, until{};
    std::uint64_t commands = 0;
    std::uint64_t clamped = 0;  ///< Commands that claimed a view beyond the lag compensation limits.
    std::uint64_t starved = 0;  ///< Commands that never arrived, and were replaced by neutral ones.
    Counts events = {};         ///< How many events its steps emitted, by type name.
  };

  std::size_t levels = 0;
  std::vector<Stay> stays;
  Counts events, messages;  ///< By type name.
};

/// A recorded match, which is read a second at a time. Copies share the file. The file may come from an
/// untrusted source.
class TB_API Demo {
 public:
  /// A file that is cut short or damaged opens up to its last whole second.
  [[nodiscard]] static Result<Demo> open(const std::string& path);
  /// Opens what `Recorder::cut` made. A clip has no level, so play it with a game that has already loaded the
  /// match's level.
  [[nodiscard]] static Result<Demo> from_clip(std::vector<std::uint8_t> clip);

  [[nodiscard]] int format_version() const;
  [[nodiscard]] TickRate rate() const;
  [[nodiscard]] Duration length() const;
  /// Converts a moment on the server's clock to a position in the demo.
  [[nodiscard]] Duration time_of(Moment moment) const;
  /// If the file is cut short or damaged, this says what is wrong.
  [[nodiscard]] const std::optional<std::string>& damage() const;

  // These three use only what is stored in the file, so they need no game.

  [[nodiscard]] Result<DemoSummary> summarise() const;
  /// Calls `write` with each line of JSON, without the newline, until it returns false.
  [[nodiscard]] Result<> export_lines(const std::function<bool(std::string_view)>& write) const;
  /// Visits the shots, corrections and traffic. A clip has none, nor has a demo of format 1.
  [[nodiscard]] Result<> read_trace(const TraceVisitor& visitor) const;

 private:
  friend class Playback;
  friend class Replay;
  explicit Demo(std::shared_ptr<const demo::Archive> archive) : archive_(std::move(archive)) {}

  std::shared_ptr<const demo::Archive> archive_;
};

/// Shows a demo as one of its players saw it. Each frame:
///
///     if (tb::Result<> fine = playback.update(elapsed); !fine) return fine;
///     draw(playback.view(), playback.look<Input>());
///
/// Types and fields are matched with the game's by name, and those that the demo lacks take their defaults.
/// The view and the lists that it hands out last until the next `update`.
class TB_API Playback {
 public:
  /// `game` must outlive it, and is given each level to load. It starts by following the first player.
  [[nodiscard]] static Result<Playback> open(const Demo& demo, Game& game);

  Playback(Playback&& other) noexcept;
  Playback& operator=(Playback&& other) noexcept;
  ~Playback();

  /// Moves on by `elapsed` times the speed, and builds the frame. It fails if the file or a level is bad.
  [[nodiscard]] Result<> update(Duration elapsed);

  // After `seek` or `follow`, the next `update` shows the new view without advancing the position.

  void seek(Duration position);
  /// Chooses whose view to show. With no client, or while that seat is empty, the view is the server's state
  /// and has no viewer.
  void follow(ClientId client);
  /// 1 is real time. It is clamped to between 0 and 64.
  void set_speed(double speed);
  void set_paused(bool paused);

  [[nodiscard]] Duration position() const;
  [[nodiscard]] Duration length() const;
  [[nodiscard]] bool has_ended() const { return position() >= length(); }
  [[nodiscard]] ClientId followed() const;
  [[nodiscard]] double speed() const;
  [[nodiscard]] bool is_paused() const;
  /// Whether the last `update` made a seek or changed the level. Such an update lists no events, but lists
  /// the messages of at least the last two seconds.
  [[nodiscard]] bool jumped() const;

  /// At the `own_time` of a frame that the player gave a command in, it is that frame bit for bit. Between
  /// two such frames it is a blend of them.
  [[nodiscard]] View view() const;
  /// The player's input, with the look of this frame.
  template <class T>
  [[nodiscard]] const T& look() const {
    return *static_cast<const T*>(look(detail::key_of<T>()));
  }
  template <class T>
  [[nodiscard]] const T& tuning() const {
    return *static_cast<const T*>(tuning(detail::key_of<T>()));
  }
  /// The events that the player was sent and that this frame has reached. Each is listed twice: as started,
  /// and then as confirmed.
  template <class T>
  [[nodiscard]] Rows<Event, const T> events() const {
    return Rows<Event, const T>(events(detail::key_of<T>()));
  }
  template <class T>
  [[nodiscard]] Rows<ClientId, const T> messages() const {
    return Rows<ClientId, const T>(messages(detail::key_of<T>()));
  }
  /// The players at this position, in the order of their seats.
  [[nodiscard]] std::span<const DemoPlayer> players() const;

  // The type-erased interface, for types that are known only at run time. The templates above call it, and so
  // does the C ABI. Games in C++ have no need of it, and it may change between releases.

  [[nodiscard]] const void* look(detail::TypeKey key) const;
  [[nodiscard]] const void* tuning(detail::TypeKey key) const;
  [[nodiscard]] detail::RawRows<Event> events(detail::TypeKey key) const;
  [[nodiscard]] detail::RawRows<ClientId> messages(detail::TypeKey key) const;

 private:
  class TB_HIDDEN Impl;
  explicit Playback(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

/// Runs each recorded command through the game's step again, from the state and the view that the server
/// ran it with. Views and lists that it returns are valid until the next call of `next`.
class TB_API Replay {
 public:
  struct Command {
    DemoPlayer player;
    Tick tick;
    bool clamped = false;
    bool agrees = false;  ///< The step emitted exactly the events that it did in the match.
    /// False if its view reaches back to before the recording began, so that its verdict means nothing.
    bool is_whole = true;
  };

  /// `game` must outlive it, and is given each level to load.
  [[nodiscard]] static Result<Replay> open(const Demo& demo, Game& game);

  Replay(Replay&& other) noexcept;
  Replay& operator=(Replay&& other) noexcept;
  ~Replay();

  /// How the types that steps use have changed since the recording. Unless it is empty, verdicts cannot be
  /// trusted. A change to the step's code shows only in `Command::agrees`.
  [[nodiscard]] std::span<const std::string> changes() const;

  /// Runs the next command. False at the end.
  [[nodiscard]] Result<bool> next();
  [[nodiscard]] const Command& command() const;
  /// The view that `Step::view` gave the last command.
  [[nodiscard]] View view() const;
  /// The events that the step emitted when it was run again.
  template <class T>
  [[nodiscard]] Rows<Event, const T> events() const {
    return Rows<Event, const T>(events(detail::key_of<T>()));
  }
  /// The messages recorded since the previous command.
  template <class T>
  [[nodiscard]] Rows<ClientId, const T> messages() const {
    return Rows<ClientId, const T>(messages(detail::key_of<T>()));
  }

 private:
  class TB_HIDDEN Impl;
  explicit Replay(std::unique_ptr<Impl> impl);

  [[nodiscard]] detail::RawRows<Event> events(detail::TypeKey key) const;
  [[nodiscard]] detail::RawRows<ClientId> messages(detail::TypeKey key) const;

  std::unique_ptr<Impl> impl_;
};

}  // namespace tb
