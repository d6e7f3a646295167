#pragma once

#include <fstream>
#include <sstream>
#include <stdexcept>
#include <tickback/map.hpp>
#include <tickback/random.hpp>

// Compilers evaluate a call's arguments in different orders, so no call here has two that draw a random
// number. What is in braces goes from left to right.

namespace portable {

using namespace std::chrono_literals;

inline std::string path_of(const std::string& name) { return TICKBACK_ROOT + name; }

inline std::string read(const std::string& name) {
  const std::ifstream file(path_of(name), std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path_of(name));
  return (std::ostringstream() << file.rdbuf()).str();
}

template <class T>
T must(tb::Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(*result);
}

inline tb::Map load_map(const std::string& name) { return must(tb::parse_map(read(name), name)); }

inline tb::Vec3 point_in(const tb::Bounds& box, tb::Random& random) {
  return {random.between(box.min.x, box.max.x), random.between(box.min.y, box.max.y),
          random.between(box.min.z, box.max.z)};
}

inline tb::Vec3 offset_within(float reach, tb::Random& random) {
  return point_in({{-reach, -reach, -reach}, {reach, reach, reach}}, random);
}

}  // namespace portable
