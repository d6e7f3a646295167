#include "tools/demo/archive.hpp"

#include <cstring>

namespace tb::demo {
namespace {

/// Twelve days of play.
constexpr std::size_t most_parts = std::size_t{1} << 20;
constexpr std::size_t largest_schemas = std::size_t{4} << 20, largest_clip = std::size_t{16} << 20;

std::string at_byte(std::uint64_t offset) { return " at byte " + std::to_string(offset); }

}  // namespace

Result<std::shared_ptr<const Archive>> Archive::open(const std::string& path) {
  auto archive = std::make_shared<Archive>();
  archive->name_ = path;
  platform::Outcome<platform::File> file = platform::File::open_to_read(path);
  const auto facts = file.and_then(&platform::File::facts);
  if (!facts) return archive->failure(facts.error().message());
  if (facts->kind != platform::File::Kind::regular) return archive->failure("not a regular file");
  archive->file_ = std::move(*file);
  if (Result<> scanned = archive->scan(); !scanned) return fail(scanned.error());
  return archive;
}

Result<std::shared_ptr<const Archive>> Archive::from_clip(Buffer clip) {
  auto archive = std::make_shared<Archive>();
  archive->name_ = "clip";
  archive->clip_ = std::move(clip);
  if (Result<> scanned = archive->scan(); !scanned) return fail(scanned.error());
  return archive;
}

bool Archive::fetch(std::uint64_t offset, std::size_t size, Buffer& out) const {
  out.resize(size);
  if (!is_clip()) return file_.read_at(offset, out);
  if (offset + size > clip_.size()) return false;
  copy_all(Bytes(clip_).subspan(static_cast<std::size_t>(offset), size), out.begin());
  return true;
}

Result<Archive::Part> Archive::find_part(std::uint64_t offset, Buffer& scratch) const {
  if (!fetch(offset, ChunkHeader::size, scratch)) return fail("cut short" + at_byte(offset));
  const std::optional<ChunkHeader> header = ChunkHeader::read(scratch);
  if (!header) return fail("damaged" + at_byte(offset));
  if (!fetch(offset, ChunkHeader::size + header->stored_size, scratch))
    return fail("cut short" + at_byte(offset));
  if (!is_intact(scratch)) return fail("damaged" + at_byte(offset));
  return Part{*header, offset, std::nullopt};
}

Result<> Archive::add(Part part) {
  const ChunkHeader& header = part.header;
  const auto misplaced = [&] { return fail("a chunk is out of place" + at_byte(part.offset)); };
  if ((header.kind == ChunkKind::schemas) != (schemas_ == nullptr)) return misplaced();
  if (header.kind == ChunkKind::schemas) {
    if (header.plain_size > largest_schemas) return fail("its schemas are past a demo's limits");
    const Result<Buffer> bytes = load(part);
    if (!bytes) return fail("damaged" + at_byte(part.offset));
    return Schemas::read(*bytes).map([&](auto schemas) { schemas_ = std::move(schemas); });
  }
  if (header.kind == ChunkKind::trace) {
    if (is_clip() || traces_.size() >= parts_.size()) return misplaced();
    traces_.push_back(part);
    return {};
  }
  if (!parts_.empty()) part.level = parts_.back().level;
  if (header.kind == ChunkKind::level) part.level = parts_.size();
  if (part.level.has_value() == is_clip() || (!parts_.empty() && header.first < last())) return misplaced();
  if (is_clip() && (!parts_.empty() || header.plain_size > largest_clip)) return fail("too large for a clip");
  if (parts_.size() == most_parts) return fail("too long to read on" + at_byte(part.offset));
  parts_.push_back(part);
  return {};
}

Result<> Archive::scan() {
  Buffer scratch;
  if (!fetch(0, preamble_size, scratch) || std::memcmp(scratch.data(), magic.data(), magic.size()) != 0)
    return failure("not a Tickback demo");
  format_ = scratch.back();
  if (format_ < 1 || format_ > format_version) {
    return failure("a demo of format " + std::to_string(scratch.back()) +
                   "; this version reads formats 1 to " + std::to_string(format_version));
  }
  for (std::uint64_t offset = preamble_size; !damage_;) {
    const Result<Part> part = find_part(offset, scratch);
    if (part && part->header.kind == ChunkKind::end) break;
    if (const Result<> added = part ? add(*part) : fail(part.error()); !added)
      damage_ = added.error().message;
    offset += scratch.size();
  }
  const bool has_play =
      std::ranges::any_of(parts_, [](const Part& part) { return part.header.kind == ChunkKind::play; });
  if (!has_play) return failure("nothing to play" + (damage_ ? ": " + *damage_ : ""));
  return {};
}

Result<Buffer> Archive::load(const Part& part) const {
  Buffer stored;
  std::optional<Buffer> plain;
  if (fetch(part.offset, ChunkHeader::size + part.header.stored_size, stored)) plain = expand(stored);
  if (!plain) return failure("cannot read the chunk" + at_byte(part.offset));
  return std::move(*plain);
}

void Cursor::go_to(std::size_t part) {
  const std::optional<std::size_t> level =
      part < archive_.parts().size() ? archive_.parts()[part].level : std::nullopt;
  first_played_ = part;
  next_part_ = level ? std::min(part, *level + 1) : part;
  record_.reset();
  last_state_tick_.reset();
  decoder_.begin({});
  status_ = {};
}

void Cursor::load_next() {
  const Archive::Part& part = archive_.parts()[next_part_++];
  decoder_.begin({});
  status_ = archive_.load(part).map([&](Buffer bytes) {
    chunk_ = std::move(bytes);
    if (part.header.kind != ChunkKind::level) return decoder_.begin(chunk_);
    record_ = LevelRecord{part.header.first, chunk_};
  });
}

const Record* Cursor::peek(Tick until) {
  while (!record_ && status_) {
    record_ = decoder_.next();
    const SnapshotStateRecord* state = record_ ? std::get_if<SnapshotStateRecord>(&*record_) : nullptr;
    if (decoder_.failed() ||
        (state != nullptr && std::exchange(last_state_tick_, state->tick) >= state->tick)) {
      status_ = archive_.failure("malformed chunk" + at_byte(archive_.parts()[part()].offset));
    } else if (!record_) {
      while (next_part_ < first_played_ && archive_.parts()[next_part_].header.kind != ChunkKind::sleepers)
        ++next_part_;
      if (next_part_ == archive_.parts().size()) return nullptr;
      const ChunkHeader& next = archive_.parts()[next_part_].header;
      if (next.kind == ChunkKind::level && next.first > until) return nullptr;
      load_next();
    }
  }
  return status_ && record_ ? &*record_ : nullptr;
}

}  // namespace tb::demo
