#pragma once

#include <array>
#include <optional>
#include <tickback/result.hpp>
#include <tickback/time.hpp>

#include "tools/demo/numbers.hpp"

namespace tb::demo {

/// Format 1 lacks own poses, effects, sleepers, time scales and traces, and is otherwise the same.
inline constexpr std::uint8_t format_version = 2;
/// A file begins with this, and its version in one byte.
constexpr std::string_view magic = "TBDEMO\n";
inline constexpr std::size_t preamble_size = magic.size() + 1;
/// Four years at the highest rate. No sum of a few such times overflows.
inline constexpr std::int64_t last_tick = std::int64_t{1} << 35;

/// A chunk of play can be read without those before it, except for the sleepers. Their changes are in chunks
/// of their own, each just before the play that it belongs to, so that a seek need read only those. A trace
/// chunk follows its play, and playing never needs it.
enum class ChunkKind : std::uint8_t { schemas = 1, level, play, end, sleepers, trace };

struct Chunk {
  static constexpr std::size_t max_size = std::size_t{64} << 20;

  ChunkKind kind = ChunkKind::play;
  Tick first = {}, last = {};  ///< What it lets one watch.
  Buffer bytes = {};
};

struct ChunkHeader {
  static constexpr std::size_t size = 33;

  ChunkKind kind{};
  Tick first, last;
  std::size_t stored_size = 0, plain_size = 0;

  /// Of `size` bytes. Nothing unless all is within its limits.
  [[nodiscard]] static std::optional<ChunkHeader> read(Bytes bytes);
};

void append_preamble(Buffer& out);
/// Compresses it, and puts a header before it.
[[nodiscard]] Result<> append_chunk(const Chunk& chunk, Buffer& out);

// These take a header and all that it says follows.

[[nodiscard]] bool is_intact(Bytes stored);
[[nodiscard]] std::optional<Buffer> expand(Bytes stored);

}  // namespace tb::demo
