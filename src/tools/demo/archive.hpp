#pragma once

#include "platform/file.hpp"
#include "tools/demo/chunk.hpp"
#include "tools/demo/decoder.hpp"

namespace tb::demo {

/// A demo's bytes, and where its whole chunks lie in them. Any thread may read it.
class Archive {
 public:
  /// A level, or a chunk of play, of sleepers or of the trace.
  struct Part {
    ChunkHeader header;
    std::uint64_t offset = 0;
    std::optional<std::size_t> level;  ///< The part with the level that it belongs to. A clip has none.
  };

  [[nodiscard]] static Result<std::shared_ptr<const Archive>> open(const std::string& path);
  [[nodiscard]] static Result<std::shared_ptr<const Archive>> from_clip(Buffer clip);

  [[nodiscard]] const Schemas& schemas() const { return *schemas_; }
  [[nodiscard]] int format() const { return format_; }
  [[nodiscard]] bool is_clip() const { return !file_.is_open(); }
  /// Never empty.
  [[nodiscard]] std::span<const Part> parts() const { return parts_; }
  [[nodiscard]] std::span<const Part> traces() const { return traces_; }
  [[nodiscard]] Tick first() const { return parts_.front().header.first; }
  [[nodiscard]] Tick last() const { return parts_.back().header.last; }
  [[nodiscard]] const std::optional<std::string>& damage() const { return damage_; }

  [[nodiscard]] Result<Buffer> load(const Part& part) const;
  /// Names the file.
  [[nodiscard]] tl::unexpected<Error> failure(const std::string& cause,
                                              Error::Kind kind = Error::Kind::bad_input) const {
    return fail(name_ + ": " + cause, kind);
  }

 private:
  /// False unless all of it is there.
  [[nodiscard]] bool fetch(std::uint64_t offset, std::size_t size, Buffer& out) const;
  [[nodiscard]] Result<> scan();
  /// Checks the chunk there. The error says what is wrong with it.
  [[nodiscard]] Result<Part> find_part(std::uint64_t offset, Buffer& scratch) const;
  [[nodiscard]] Result<> add(Part part);

  std::string name_;
  platform::File file_;
  int format_ = 0;
  Buffer clip_;
  std::shared_ptr<const Schemas> schemas_;
  std::vector<Part> parts_, traces_;
  std::optional<std::string> damage_;
};

/// Reads an archive's records in order, with one chunk in memory.
class Cursor {
 public:
  /// `archive` must outlive it.
  explicit Cursor(const Archive& archive) : archive_(archive), decoder_(archive.schemas()) {}

  /// Reading goes on at `part`, after all the sleepers that its level has had until then.
  void go_to(std::size_t part);
  /// The next record, which lasts until a `peek` after `pop`. Null at the end, after a failure, and before
  /// a level that begins after `until`.
  [[nodiscard]] const Record* peek(Tick until = Tick{last_tick});
  void pop() { record_.reset(); }
  /// Of the last record given.
  [[nodiscard]] std::size_t part() const { return next_part_ - 1; }
  [[nodiscard]] const Result<>& status() const { return status_; }

  /// Visits all that is left, while `visit` returns true.
  template <class Visit>
  Result<> for_each(Visit visit) {
    for (; peek() != nullptr && visit(*record_); pop()) {
    }
    return status_;
  }

 private:
  void load_next();

  const Archive& archive_;
  Decoder decoder_;
  Buffer chunk_;
  std::size_t next_part_ = 0;
  std::size_t first_played_ = 0;  ///< Of the parts before it, only sleepers are read.
  std::optional<Record> record_;
  std::optional<Tick> last_state_tick_;
  Result<> status_;
};

}  // namespace tb::demo
