#include "tools/demo/chunk.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>
#include <zstd.h>

namespace tb::demo {
namespace {

constexpr int compression_level = 3;

/// A number of the header, with its low byte first.
struct Place {
  std::size_t offset, size;

  void put(std::uint64_t value, std::span<std::uint8_t> header) const {
    for (std::size_t i = 0; i < size; ++i) header[offset + i] = static_cast<std::uint8_t>(value >> (8 * i));
  }
  [[nodiscard]] std::uint64_t get(Bytes header) const {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < size; ++i) value |= std::uint64_t{header[offset + i]} << (8 * i);
    return value;
  }
};

constexpr Place checksum_place{0, 8}, kind_place{8, 1}, first_place{9, 8}, last_place{17, 8},
    stored_size_place{25, 4}, plain_size_place{29, 4};

std::uint64_t checksum_of(Bytes stored) {
  const Bytes rest = stored.subspan(checksum_place.size);
  return XXH64(rest.data(), rest.size(), 0);
}

}  // namespace

std::optional<ChunkHeader> ChunkHeader::read(Bytes bytes) {
  const std::uint64_t first = first_place.get(bytes);
  const std::uint64_t last = last_place.get(bytes);
  const ChunkHeader header{static_cast<ChunkKind>(kind_place.get(bytes)),
                           Tick{static_cast<std::int64_t>(first)}, Tick{static_cast<std::int64_t>(last)},
                           static_cast<std::size_t>(stored_size_place.get(bytes)),
                           static_cast<std::size_t>(plain_size_place.get(bytes))};
  const bool fine = header.kind >= ChunkKind::schemas && header.kind <= ChunkKind::trace && first <= last &&
                    last <= last_tick && header.plain_size <= Chunk::max_size &&
                    header.stored_size <= header.plain_size + header.plain_size / 128 + 1024;
  return fine ? std::optional(header) : std::nullopt;
}

void append_preamble(Buffer& out) {
  for (const char letter : magic) out.push_back(static_cast<std::uint8_t>(letter));
  out.push_back(format_version);
}

Result<> append_chunk(const Chunk& chunk, Buffer& out) {
  if (chunk.bytes.size() > Chunk::max_size) return fail("one tick takes more than a demo's limit of 64 MB");
  const std::size_t start = out.size();
  const std::size_t room = ZSTD_compressBound(chunk.bytes.size());
  out.resize(start + ChunkHeader::size + room);
  const std::size_t size = ZSTD_compress(&out[start + ChunkHeader::size], room, chunk.bytes.data(),
                                         chunk.bytes.size(), compression_level);
  if (ZSTD_isError(size) != 0) return fail(ZSTD_getErrorName(size), Error::Kind::system);
  out.resize(start + ChunkHeader::size + size);

  const std::span<std::uint8_t> stored = std::span(out).subspan(start);
  kind_place.put(static_cast<std::uint64_t>(chunk.kind), stored);
  first_place.put(static_cast<std::uint64_t>(chunk.first.number), stored);
  last_place.put(static_cast<std::uint64_t>(chunk.last.number), stored);
  stored_size_place.put(size, stored);
  plain_size_place.put(chunk.bytes.size(), stored);
  checksum_place.put(checksum_of(stored), stored);
  return {};
}

bool is_intact(Bytes stored) { return checksum_place.get(stored) == checksum_of(stored); }

std::optional<Buffer> expand(Bytes stored) {
  const std::optional<ChunkHeader> header = ChunkHeader::read(stored);
  if (!header || !is_intact(stored)) return std::nullopt;
  Buffer plain(header->plain_size);
  const Bytes packed = stored.subspan(ChunkHeader::size);
  if (ZSTD_decompress(plain.data(), plain.size(), packed.data(), packed.size()) != plain.size())
    return std::nullopt;
  return plain;
}

}  // namespace tb::demo
