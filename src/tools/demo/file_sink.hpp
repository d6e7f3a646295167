#pragma once

#include <memory>
#include <thread>

#include "tools/demo/chunk_sink.hpp"

namespace tb::demo {

/// Compresses chunks and writes them on a thread of its own. Only `close` ever waits for the disk.
class FileSink final : public ChunkSink {
 public:
  /// Fails if the file exists, unless it is a pipe or a device.
  [[nodiscard]] static Result<std::unique_ptr<FileSink>> create(const std::string& path, std::size_t backlog);

  FileSink(const FileSink&) = delete;
  FileSink& operator=(const FileSink&) = delete;
  /// A thread that is stuck on the disk is left to end by itself.
  ~FileSink() override;

  void push(std::shared_ptr<const Chunk> chunk) override;
  [[nodiscard]] std::optional<Error> error() const override;
  [[nodiscard]] Result<> close() override;
  /// Removes the file, to which nothing has been pushed, so that its name can be used again.
  void discard() const override;

 private:
  struct Shared;
  explicit FileSink(std::shared_ptr<Shared> shared);

  std::shared_ptr<Shared> shared_;
  std::thread thread_;
};

}  // namespace tb::demo
