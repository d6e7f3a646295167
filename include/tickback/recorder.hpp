#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <tickback/export.hpp>
#include <tickback/result.hpp>
#include <tickback/rows.hpp>
#include <tickback/time.hpp>
#include <vector>

namespace tb {

class ReplayObserver;

/// Records one server's match to a file, keeps its last seconds for killcams, or both. While it does neither,
/// it costs the server nothing. Call it from the server's thread. A server can have several, and either may
/// be destroyed first.
///
///     if (tb::Result<> started = recorder.start("match.tbd"); !started) return started;
///     recorder.attach(server);
class TB_API Recorder {
 public:
  /// In bytes. It has room for the largest level and some play.
  static constexpr std::size_t default_backlog = std::size_t{80} << 20;

  Recorder();
  Recorder(Recorder&& other) noexcept;
  Recorder& operator=(Recorder&& other) noexcept;
  /// Stops, as `stop` does.
  ~Recorder();

  /// Connects the recorder to `server`, and disconnects it from any other. Call it after `start` or `keep`.
  /// Calling it every tick is harmless.
  template <class Server>
  void attach(Server& server) {
    if (ReplayObserver* observer = observer_if_needed()) server.attach(*observer);
  }

  /// Starts a file. Fails if it exists, or if a recording is under way. Another thread compresses and writes,
  /// and if more than `backlog` bytes wait for it, the recording stops.
  [[nodiscard]] Result<> start(const std::string& path, std::size_t backlog = default_backlog);
  /// Starts a demo in memory, for where there are no files or threads. The tick compresses it.
  [[nodiscard]] Result<> start_in_memory();
  /// Returns what has been added to the demo in memory since the last call. The pieces, in order and up to
  /// the one after `stop`, make its file.
  [[nodiscard]] std::vector<std::uint8_t> take_bytes();
  /// Finishes the file, and blocks until it is written or the disk has stalled for five seconds. Fails if the
  /// recording failed at any time, or holds no tick.
  Result<> stop();
  [[nodiscard]] bool is_recording() const;
  /// If the recording has stopped by itself, returns why, and forgets the error. The file so far can be
  /// played.
  [[nodiscard]] std::optional<Error> take_error();
  /// Adds one of the game's messages to the file, beside those that the server broadcasts. A seek replays
  /// only the last two seconds of messages, so note lasting facts, such as scores, once a second.
  template <class T>
  void note(const T& message) {
    note(detail::key_of<T>(), &message);
  }

  /// Keeps the last `span` of the match in memory for `cut`, up to 30 s. Zero keeps none.
  void keep(Duration span);
  /// Makes a clip of the last `length` of one player's view on another thread, for `Demo::from_clip`. The
  /// clip has each frame in which that player emitted an event, and about twenty frames a second in between.
  ///
  /// At each tick, the clip has only the entities, fields and events that `recipient` was being sent at that
  /// tick, and only as precisely. The exceptions are the `look` fields of the viewer's input and the viewer's
  /// `shown_in_clips` fields, which are exact. With no recipient, it has only what all players were being
  /// sent. If the viewer was withheld for part of the time, the clip covers only the last span in which it
  /// was sent.
  ///
  /// The result is empty if none of that view was kept, or if the viewer was withheld throughout.
  [[nodiscard]] std::future<std::vector<std::uint8_t>> cut(ClientId viewer, Duration length,
                                                           ClientId recipient = {});

  // The type-erased interface, for types that are known only at run time. The templates above call it, and so
  // does the C ABI. Games in C++ have no need of it, and it may change between releases.

  void note(detail::TypeKey key, const void* message);

 private:
  class TB_HIDDEN Impl;

  [[nodiscard]] ReplayObserver* observer_if_needed();

  std::unique_ptr<Impl> impl_;
};

}  // namespace tb
