#pragma once

#include <map>
#include <memory>
#include <tickback/export.hpp>
#include <tickback/game.hpp>
#include <tickback/logon.hpp>
#include <vector>

namespace tb {

namespace demo {
class Archive;
}

/// A player of a demo. Names are the players' own: show them as text, and nothing more.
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
    std::uint64_t clamped = 0;  ///< Claimed a view past the limits.
    std::uint64_t starved = 0;  ///< Never came, and were replaced by neutral ones.
    Counts events = {};         ///< Of its steps, by type.
  };

  std::size_t levels = 0;
  std::vector<Stay> stays;
  Counts events, messages;  ///< By type.
};

/// A recorded match, which is read a second at a time. Copies share the file. It need not be trusted.
class TB_API Demo {
 public:
  /// A file that is cut short or damaged opens up to its last whole second.
  [[nodiscard]] static Result<Demo> open(const std::string& path);
  /// Takes what `Recorder::cut` made. It has no level, so play it with a game that has the match's loaded.
  [[nodiscard]] static Result<Demo> from_clip(std::vector<std::uint8_t> clip);

  [[nodiscard]] int format_version() const;
  [[nodiscard]] TickRate rate() const;
  [[nodiscard]] Duration length() const;
  /// How far into the demo a moment of the server's is.
  [[nodiscard]] Duration time_of(Moment moment) const;
  /// Why it ends early, if it does.
  [[nodiscard]] const std::optional<std::string>& damage() const;

  // These go by the file's own schemas, and need no game.

  [[nodiscard]] Result<DemoSummary> summarise() const;
  /// Gives `write` each line of JSON, without its end, until that returns false.
  [[nodiscard]] Result<> export_lines(const std::function<bool(std::string_view)>& write) const;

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

  // The next `update` shows the first two, and does not move on.

  void seek(Duration position);
  /// While that seat is empty, or for nobody, the view is the server's own and has no viewer.
  void follow(ClientId client);
  /// From 0 to 64.
  void set_speed(double speed);
  void set_paused(bool paused);

  [[nodiscard]] Duration position() const;
  [[nodiscard]] Duration length() const;
  [[nodiscard]] bool has_ended() const { return position() >= length(); }
  [[nodiscard]] ClientId followed() const;
  [[nodiscard]] double speed() const;
  [[nodiscard]] bool is_paused() const;
  /// Whether the last `update` sought or changed level. It then lists no events, and the messages of the
  /// last two seconds or more.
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
  /// Those that the player was told of and this frame has reached, each as started and then as confirmed.
  template <class T>
  [[nodiscard]] Rows<Event, const T> events() const {
    return Rows<Event, const T>(events(detail::key_of<T>()));
  }
  template <class T>
  [[nodiscard]] Rows<ClientId, const T> messages() const {
    return Rows<ClientId, const T>(messages(detail::key_of<T>()));
  }
  /// In the order of their seats.
  [[nodiscard]] std::span<const DemoPlayer> players() const;

 private:
  class TB_HIDDEN Impl;
  explicit Playback(std::unique_ptr<Impl> impl);

  [[nodiscard]] const void* look(detail::TypeKey key) const;
  [[nodiscard]] const void* tuning(detail::TypeKey key) const;
  [[nodiscard]] detail::RawRows<Event> events(detail::TypeKey key) const;
  [[nodiscard]] detail::RawRows<ClientId> messages(detail::TypeKey key) const;

  std::unique_ptr<Impl> impl_;
};

/// Runs each recorded command through the game's step again, from the state and the view that the server
/// ran it with. What it hands out lasts until the next `next`.
class TB_API Replay {
 public:
  struct Command {
    DemoPlayer player;
    Tick tick;
    bool clamped = false;
    bool agrees = false;  ///< The step emitted just what it did in the match.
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
  /// What `Step::view` gave it.
  [[nodiscard]] View view() const;
  /// What the step emitted this time.
  template <class T>
  [[nodiscard]] Rows<Event, const T> events() const {
    return Rows<Event, const T>(events(detail::key_of<T>()));
  }
  /// Those recorded since the command before.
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
