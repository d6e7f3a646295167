#include "arena/level/map_file.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <tickback/files.hpp>
#include <tickback/gltf.hpp>
#include <tickback/wad.hpp>

namespace arena {
namespace {

constexpr std::size_t largest_map_file = std::size_t{256} << 20;

/// What is often taken for a map, going by its first bytes. Empty for anything else.
std::string_view lookalike_of_a_map(std::string_view bytes) {
  using namespace std::string_view_literals;
  for (const std::string_view mark : {"\x1D\0\0\0"sv, "\x1E\0\0\0"sv, "BSP2"sv, "IBSP"sv, "VBSP"sv})
    if (bytes.starts_with(mark)) return "a compiled BSP; give the .map that it was made from";
  if (bytes.starts_with("JHMF") || bytes.substr(0, 7).ends_with("RMF"))
    return "an editor's own project; export a .map from it";
  if (bytes.starts_with("versioninfo") || bytes.starts_with("Version 2") || bytes.starts_with("Version 3"))
    return "a map for the Source engine, Doom 3 or Quake 4, which are not read";
  if (bytes.starts_with("WAD2") || bytes.starts_with("WAD3")) return "a WAD of textures, which has no levels";
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("PACK"))
    return "an archive; unpack its .map or Doom WAD";
  return {};
}

tb::Result<std::string> read_gltf(const std::string& path) {
  tb::Result<std::string> level = tb::extract_gltf_level(path);
  if (level && level->size() > tb::Map::max_text_size)
    return tb::fail(path +
                    ": its triangles take over 32 MiB, which is the most that the arena's clients accept");
  return level;
}

}  // namespace

bool are_same_name(std::string_view one, std::string_view other) {
  const auto upper = [](unsigned char letter) { return std::toupper(letter); };
  return std::ranges::equal(one, other, {}, upper, upper);
}

bool MapFile::is_builtin() const { return path.empty() || are_same_name(path, builtin_map_name); }

std::string_view called_in_messages(const MapFile& file) {
  return file.is_builtin() ? std::string_view("the built-in map") : file.path;
}

tb::Result<std::string> read_map(const MapFile& file) {
  const std::string_view name = called_in_messages(file);
  tb::Result<std::string> bytes = file.is_builtin() ? tb::Result<std::string>(builtin_map())
                                                    : tb::files::read_bytes(file.path, largest_map_file);
  if (!bytes && file.path.find(".wad:") != std::string::npos)
    return tb::fail(bytes.error().message + "; a WAD's level is chosen by --level", bytes.error().kind);
  if (!bytes) return bytes;
  if (const std::string_view what = lookalike_of_a_map(*bytes); !what.empty())
    return tb::fail(std::string(name) + ": this is " + std::string(what));
  if (tb::is_wad(*bytes)) return tb::extract_wad_level(*bytes, file.level, name);
  if (!file.level.empty())
    return tb::fail(std::string(name) + ": a level was named, as by --level, but only a WAD has levels");
  // The text of a glTF file begins just as a map's does.
  if (tb::is_glb(*bytes) || are_same_name(std::filesystem::path(file.path).extension().string(), ".gltf"))
    return read_gltf(file.path);
  return tb::files::as_text(std::move(*bytes), name);
}

}  // namespace arena
