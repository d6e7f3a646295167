#pragma once

#include <stdexcept>
#include <string>
#include <tickback/map.hpp>

// Pieces of the text of a `.map`.

namespace tb::test {

inline const std::string plain_face = "wall 0 0 0 1 1";

/// Eight lines that hold a box of whole numbers. `face` ends each face, and `top` the last, if it is given.
inline std::string box_text(const Bounds& box, const std::string& face = plain_face,
                            const std::string& top = "") {
  const auto point = [](Vec3 at) {
    const auto whole = [](float value) { return std::to_string(static_cast<int>(value)) + " "; };
    return "( " + whole(at.x) + whole(at.y) + whole(at.z) + ") ";
  };
  const auto plane = [&](Vec3 at, Vec3 a, Vec3 b) { return point(at) + point(at + a) + point(at + b); };
  constexpr Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};
  const auto [low, high] = box;
  std::string text = "{\n";
  for (const std::string& points : {plane(low, y, z), plane(low, z, x), plane(low, x, y),
                                    plane({high.x, low.y, low.z}, z, y), plane({low.x, high.y, low.z}, x, z)})
    text += points + face + "\n";
  return text + plane({low.x, low.y, high.z}, y, x) + (top.empty() ? face : top) + "\n}\n";
}

inline std::string key(const std::string& name, const std::string& value) {
  return "\"" + name + "\" \"" + value + "\"\n";
}

inline std::string entity(const std::string& classname, const std::string& body = "") {
  return "{\n" + key("classname", classname) + body + "}\n";
}

inline std::string spawn_at(const std::string& origin) {
  return entity("info_player_deathmatch", key("origin", origin));
}

inline Map parsed(const std::string& text) {
  Result<Map> map = parse_map(text, "a.map");
  if (!map) throw std::runtime_error(map.error().message);
  return std::move(*map);
}

/// All of a map's warnings, one to a line.
inline std::string warnings_of(const Map& map) {
  std::string all;
  for (const std::string& warning : map.warnings) all += warning + "\n";
  return all;
}

}  // namespace tb::test
