#include "gameplay/world/wad_file.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <tickback/wad.hpp>
#include <vector>

#include "gameplay/world/names.hpp"

namespace tb {
namespace wad {
namespace {

constexpr std::size_t header_size = 12, entry_size = 16, name_size = 8;
constexpr std::size_t max_lumps = std::size_t{1} << 18;
constexpr std::size_t max_listed_levels = 100;

struct Entry {
  std::size_t offset, size;
  std::string name;
};
using Directory = std::vector<Entry>;

std::string tidy_name(std::string_view text) {
  std::string name(text);
  for (char& letter : name) {
    if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
    if (letter < ' ' || letter > '~') letter = '?';
  }
  return name;
}

Result<Directory> read_directory(std::string_view bytes, std::string_view file_name) {
  const auto refuse_file = [&](const std::string& cause) {
    return fail(std::string(file_name) + ": " + cause);
  };
  if (!is_wad(bytes)) return refuse_file("header: it starts with neither IWAD nor PWAD");
  if (bytes.size() < header_size) return refuse_file("header: the file ends within it");
  const Fields file{bytes};
  const std::size_t count = file.u32(4);
  const std::size_t start = file.u32(8);
  if (start > bytes.size() || count > (bytes.size() - start) / entry_size) {
    return refuse_file("directory: its " + std::to_string(count) + " entries at byte " +
                       std::to_string(start) + " reach beyond the end of the file");
  }
  if (count > max_lumps)
    return refuse_file("directory: it has more than " + std::to_string(max_lumps) + " lumps");
  Directory directory;
  for (std::size_t at = start; directory.size() < count; at += entry_size) {
    directory.push_back({file.u32(at), file.u32(at + 4), file.name(at + 8)});
  }
  return directory;
}

bool belongs_to_level(const Entry& entry) {
  return std::ranges::count(lump_names, entry.name) > 0 ||
         world::matches(entry.name, "SEGS SSECTORS NODES REJECT BLOCKMAP SCRIPTS DIALOGUE ZNODES");
}

/// Each level's marker and the lumps that follow it. In UDMF any lump may lie before ENDMAP.
std::vector<std::span<const Entry>> levels_of(const Directory& directory) {
  std::vector<std::span<const Entry>> levels;
  for (auto marker = directory.begin(); marker != directory.end();) {
    auto end = marker + 1;
    if (end != directory.end() && end->name == "TEXTMAP") {
      end = std::find_if(end + 1, directory.end(), [](const Entry& entry) {
        return entry.name == "ENDMAP" || entry.name == "TEXTMAP";
      });
      // Without an ENDMAP, it ends before the marker of the next.
      if (end != directory.end()) end = end->name == "ENDMAP" ? end + 1 : std::max(end - 1, marker + 2);
    } else {
      end = std::find_if_not(end, directory.end(), belongs_to_level);
    }
    const auto has_lines = [](const Entry& entry) {
      return world::matches(entry.name, "TEXTMAP THINGS LINEDEFS");
    };
    if (!belongs_to_level(*marker) && std::any_of(marker + 1, end, has_lines))
      levels.emplace_back(marker, end);
    marker = end;
  }
  return levels;
}

std::vector<std::string> level_names(const Directory& directory) {
  std::vector<std::string> names;
  std::set<std::string_view> seen;
  for (const std::span<const Entry> level : levels_of(directory)) {
    if (seen.insert(level[0].name).second) names.push_back(level[0].name);
  }
  return names;
}

std::string listed(const std::vector<std::string>& names) {
  std::string list = names.front();
  for (std::size_t i = 1; i < std::min(names.size(), max_listed_levels); ++i) list += ", " + names[i];
  return names.size() > max_listed_levels ? list + " and more" : list;
}

/// Those of the last level of that name, which must exist.
Result<LevelLumps> read_lumps(std::string_view bytes, const Directory& directory, const std::string& name) {
  std::span<const Entry> entries;
  for (const std::span<const Entry> level : levels_of(directory)) {
    if (level[0].name == name) entries = level.subspan(1);
  }
  LevelLumps lumps{name, {}};
  for (const std::string_view rules : {"MAPINFO", "ZMAPINFO", "DECORATE", "ZSCRIPT", "DEHACKED"}) {
    if (std::ranges::count(directory, rules, &Entry::name) > 0) lumps.rule_lumps.push_back(rules);
  }
  for (std::size_t i = 0; i < lump_names.size(); ++i) {
    const auto entry = std::ranges::find(entries, lump_names[i], &Entry::name);
    if (entry == entries.end()) continue;
    if (entry->size > 0 && (entry->offset > bytes.size() || entry->size > bytes.size() - entry->offset))
      return refuse(static_cast<Lump>(i),
                    "its " + std::to_string(entry->size) + " bytes reach beyond the end of the file");
    lumps.contents[i] = entry->size == 0 ? std::string_view() : bytes.substr(entry->offset, entry->size);
  }
  return lumps;
}

void append_u32(std::string& out, std::size_t value) {
  for (int shift = 0; shift < 32; shift += 8) out.push_back(static_cast<char>(value >> shift & 255));
}

std::string write_wad(const LevelLumps& lumps) {
  std::string body;
  std::string directory;
  const auto add = [&](std::string_view name, std::string_view contents) {
    append_u32(directory, header_size + body.size());
    append_u32(directory, contents.size());
    directory.append(name).append(name_size - name.size(), '\0');
    body += contents;
  };
  // These go empty, so that reading the result gives the same warnings.
  for (const std::string_view name : lumps.rule_lumps) add(name, {});
  add(lumps.name, {});
  for (std::size_t i = 0; i < lump_names.size(); ++i) {
    if (const std::optional<std::string_view> contents = lumps.contents[i]) add(lump_names[i], *contents);
  }
  std::string header = "PWAD";
  append_u32(header, directory.size() / entry_size);
  append_u32(header, header_size + body.size());
  return header + body + directory;
}

}  // namespace

std::string Fields::name(std::size_t at) const {
  const std::string_view padded = bytes.substr(at, name_size);
  return tidy_name(padded.substr(0, padded.find('\0')));
}

Result<LevelLumps> find_level(std::string_view bytes, std::string_view level, std::string_view file_name) {
  const Result<Directory> directory = read_directory(bytes, file_name);
  if (!directory) return fail(directory.error());
  const std::vector<std::string> names = level_names(*directory);
  if (names.empty()) return fail(std::string(file_name) + ": directory: it lists no level");
  const std::string name = level.empty() ? names.front() : tidy_name(level);
  if (std::ranges::count(names, name) == 0) {
    return fail(in_level(file_name, name, "there is no such level; the file has " + listed(names)));
  }
  Result<LevelLumps> lumps = read_lumps(bytes, *directory, name);
  if (!lumps) return fail(in_level(file_name, name, lumps.error().message));
  return lumps;
}

tl::unexpected<Error> refuse(Lump lump, std::string_view cause) {
  return fail(std::string(lump_names[static_cast<std::size_t>(lump)]).append(": ").append(cause));
}

std::string in_level(std::string_view file_name, std::string_view level, std::string_view message) {
  return std::string(file_name).append(": ").append(level).append(": ").append(message);
}

}  // namespace wad

bool is_wad(std::string_view bytes) { return bytes.starts_with("IWAD") || bytes.starts_with("PWAD"); }

Result<std::vector<std::string>> wad_level_names(std::string_view bytes, std::string_view file_name) {
  return wad::read_directory(bytes, file_name).map(wad::level_names);
}

Result<std::string> extract_wad_level(std::string_view bytes, std::string_view level,
                                      std::string_view file_name) {
  return wad::find_level(bytes, level, file_name).map(wad::write_wad);
}

}  // namespace tb
