#pragma once

#include <memory>

#include "tools/demo/chunk.hpp"

namespace tb::demo {

/// Where a recording's chunks go.
class ChunkSink {
 public:
  virtual ~ChunkSink() = default;

  virtual void push(std::shared_ptr<const Chunk> chunk) = 0;
  /// Why nothing more is being written, if so.
  [[nodiscard]] virtual std::optional<Error> error() const = 0;
  [[nodiscard]] virtual Result<> close() = 0;
  /// Undoes a recording to which nothing has been pushed.
  virtual void discard() const {}
};

/// Compresses each chunk at once, and adds it to a buffer.
class MemorySink final : public ChunkSink {
 public:
  /// `out` must outlive it.
  explicit MemorySink(Buffer& out) : out_(out) { append_preamble(out_); }

  void push(std::shared_ptr<const Chunk> chunk) override {
    if (written_) written_ = append_chunk(*chunk, out_);
  }
  [[nodiscard]] std::optional<Error> error() const override {
    return written_ ? std::nullopt : std::optional(written_.error());
  }
  [[nodiscard]] Result<> close() override {
    push(std::make_shared<Chunk>(Chunk{ChunkKind::end}));
    return written_;
  }
  void discard() const override { out_.clear(); }

 private:
  Buffer& out_;
  Result<> written_;
};

}  // namespace tb::demo
