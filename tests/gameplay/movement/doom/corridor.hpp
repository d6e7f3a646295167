#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

namespace tb::test {

/// A level to build tests on: a row of rooms along +x, each 128 units square.
class Corridor {
 public:
  struct Room {
    int floor = 0, ceiling = 128, tag = 0;
    /// Of the line at its west end, whose front faces west.
    int special = 0, line_tag = 0, flags = 0;
    bool sky = false;
  };
  using Lump = std::pair<std::string, std::string>;

  explicit Corridor(const std::vector<Room>& rooms) {
    const int count = static_cast<int>(rooms.size());
    for (int i = 0; i <= count; ++i) add("VERTEXES", {i * 128, 0, i * 128, 128});
    for (int i = 0; i < count; ++i) add_room(i, rooms[static_cast<std::size_t>(i)], count);
    for (int i = 1; i < count; ++i) {
      add("NODES", {i * 128, 0, 0, 128, 0, 0, 0, 0, 0, 0, 0, 0, 32768 + i, i == 1 ? 32768 : i - 2});
    }
  }

  std::string& operator[](const std::string& name) {
    return std::ranges::find(lumps, name, &Lump::first)->second;
  }
  void add(const std::string& lump, std::initializer_list<int> fields) { (*this)[lump] += words(fields); }
  /// Overwrites the 16-bit field at a byte of a lump.
  void set(const std::string& lump, std::size_t at, int value) {
    (*this)[lump].replace(at, 2, words({value}));
  }

  /// A line's tag becomes its first two arguments, and every thing is in deathmatch.
  void rewrite_as_hexen() {
    const std::string things = std::exchange((*this)["THINGS"], ""),
                      lines = std::exchange((*this)["LINEDEFS"], "");
    for (std::size_t at = 0; at < things.size(); at += 10)
      (*this)["THINGS"] +=
          words({0}) + things.substr(at, 4) + words({0}) + things.substr(at + 4, 4) + words({0x407, 0, 0, 0});
    for (std::size_t at = 0; at < lines.size(); at += 14)
      (*this)["LINEDEFS"] +=
          lines.substr(at, 7) + lines.substr(at + 8, 2) + std::string(3, '\0') + lines.substr(at + 10, 4);
    lumps.emplace_back("BEHAVIOR", "");
  }

  [[nodiscard]] std::string bytes() const {
    const auto wide = [](std::size_t value) {
      return words({static_cast<int>(value), static_cast<int>(value >> 16)});
    };
    std::string body, directory;
    for (const auto& [name, contents] : lumps) {
      directory += wide(12 + body.size()) + wide(contents.size()) + padded(name);
      body += contents;
    }
    return "PWAD" + wide(lumps.size()) + wide(12 + body.size()) + body + directory;
  }

  std::vector<Lump> lumps{{"MAP07", ""},    {"THINGS", ""},   {"LINEDEFS", ""},
                          {"SIDEDEFS", ""}, {"VERTEXES", ""}, {"SEGS", ""},
                          {"SSECTORS", ""}, {"NODES", ""},    {"SECTORS", ""}};

 private:
  static std::string words(std::initializer_list<int> values) {
    std::string text;
    for (const int value : values) text += {static_cast<char>(value), static_cast<char>(value >> 8)};
    return text;
  }
  static std::string padded(const std::string& name) { return name + std::string(8 - name.size(), '\0'); }

  void add_room(int i, const Room& room, int count) {
    (*this)["SECTORS"] += words({room.floor, room.ceiling}) + padded("FLAT") +
                          padded(room.sky ? "F_SKY1" : "FLAT") + words({0, 0, room.tag});
    (*this)["SIDEDEFS"] += std::string(28, '\0') + words({i});
    const int first_seg = segs_;
    add_wall(2 * i + 2, 2 * i, i);
    add_wall(2 * i + 1, 2 * i + 3, i);
    if (i == 0) add_wall(0, 1, i);
    if (i == count - 1) add_wall(2 * i + 3, 2 * i + 2, i);
    add("SSECTORS", {segs_ - first_seg, first_seg});
    if (i == 0) return;
    add("LINEDEFS", {2 * i + 1, 2 * i, 4 | room.flags, room.special, room.line_tag, i - 1, i});
    ++lines_;
  }

  void add_wall(int from, int to, int side) {
    add("LINEDEFS", {from, to, 1, 0, 0, side, 65535});
    add("SEGS", {from, to, 0, lines_++, 0, 0});
    ++segs_;
  }

  int lines_ = 0, segs_ = 0;
};

/// The same row of rooms in UDMF, with a start in the first. `sectors` holds more fields for each room, and
/// `lines` for each line between two of them, whose front faces west.
inline std::string udmf_corridor(const std::vector<std::string>& sectors,
                                 const std::vector<std::string>& lines = {}) {
  std::string text =
      "namespace = \"zdoom\";\nthing { x = 64.0; y = 64.0; type = 11; dm = true; skill2 = true; skill3 = "
      "true; skill4 = true; }\n";
  const auto line = [&](std::size_t from, std::size_t to, std::size_t front, const std::string& more = "") {
    text += "linedef { v1 = " + std::to_string(from) + "; v2 = " + std::to_string(to) +
            "; sidefront = " + std::to_string(front) + "; " + more + " }\n";
  };
  for (std::size_t i = 0; i <= sectors.size(); ++i) {
    for (const char* y : {"0", "128"})
      text += "vertex { x = " + std::to_string(i * 128) + "; y = " + y + "; }\n";
  }
  for (std::size_t i = 0; i < sectors.size(); ++i) {
    text += "sector { heightceiling = 128; " + sectors[i] + " }\nsidedef { sector = " + std::to_string(i) +
            "; }\n";
    line(2 * i + 2, 2 * i, i);
    line(2 * i + 1, 2 * i + 3, i);
    if (i > 0)
      line(2 * i + 1, 2 * i, i - 1,
           "sideback = " + std::to_string(i) + "; " + (i <= lines.size() ? lines[i - 1] : ""));
  }
  line(0, 1, 0);
  line(2 * sectors.size() + 1, 2 * sectors.size(), sectors.size() - 1);
  return text;
}

inline std::string udmf_wad(const std::string& text) {
  Corridor file({});
  file.lumps = {{"MAP01", ""}, {"TEXTMAP", text}, {"ENDMAP", ""}};
  return file.bytes();
}

}  // namespace tb::test
