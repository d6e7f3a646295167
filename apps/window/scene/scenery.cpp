#include "window/scene/scenery.hpp"

#include <algorithm>
#include <cmath>
#include <tickback/random.hpp>

namespace window {
namespace {

/// Pieces overlap by this much, or the sky would sparkle through their joints.
constexpr float overlap = 0.04F;

void add_triangles(const Surface& surface, const Chart& chart, const Atlas& atlas,
                   std::vector<WorldVertex>& out) {
  const float growth = surface.finish < Finish::liquid ? overlap : 0;
  for (const Polygon& piece : surface.pieces) {
    const auto vertex = [&](std::size_t i) {
      const Vec3 before = piece[(i + piece.size() - 1) % piece.size()];
      const Vec3 after = piece[(i + 1) % piece.size()];
      const Vec3 along = tb::normalize(piece[i] - before) + tb::normalize(after - piece[i]);
      const float u = dot(piece[i], surface.u);
      const float v = dot(piece[i], surface.v);
      const float column = static_cast<float>(chart.x) + 0.5F + (u - chart.min_u) / chart.step_u;
      const float row = static_cast<float>(chart.y) + 0.5F + (v - chart.min_v) / chart.step_v;
      return WorldVertex{
          piece[i] + cross(along, surface.normal) * growth,
          surface.normal,
          {u, v, chart.rows > 0 ? column / Atlas::width : -1, row / static_cast<float>(atlas.height)},
          surface.tint.with_alpha(static_cast<float>(surface.finish))};
    };
    for (std::size_t i = 2; i < piece.size(); ++i)
      out.insert(out.end(), {vertex(0), vertex(i - 1), vertex(i)});
  }
}

WorldMesh mesh_of(const tb::Map& map, const std::vector<Surface>& surfaces, const Atlas& atlas) {
  WorldMesh mesh;
  const auto add_where = [&](const auto& wanted) {
    const auto first = static_cast<int>(mesh.vertices.size());
    for (std::size_t i = 0; i < surfaces.size(); ++i) {
      if (wanted(surfaces[i])) add_triangles(surfaces[i], atlas.charts[i], atlas, mesh.vertices);
    }
    return WorldMesh::Range{first, static_cast<int>(mesh.vertices.size()) - first};
  };
  mesh.opaque = add_where([](const Surface& s) { return s.finish <= Finish::ceiling; });
  mesh.sky = add_where([](const Surface& s) { return s.finish == Finish::sky; });
  mesh.clear = add_where([](const Surface& s) { return s.finish >= Finish::lava; });
  for (std::size_t i = 0; i < map.movers.size(); ++i)
    mesh.movers.push_back({add_where([&](const Surface& s) { return s.mover == i; }), map.movers[i].pivot});
  return mesh;
}

constexpr int pattern_size = 256;

float speckle(int x, int y, int layer) {
  return tb::Random(static_cast<std::uint64_t>(x + y * pattern_size), static_cast<std::uint64_t>(layer))
      .between(0, 1);
}

float smooth_noise(int x, int y, int cell) {
  const auto ease = [&](int at) {
    const float t = static_cast<float>(at % cell) / static_cast<float>(cell);
    return t * t * (3 - 2 * t);
  };
  const auto corner = [&](int right, int up) {
    const int cells = pattern_size / cell;
    return speckle((x / cell + right) % cells, (y / cell + up) % cells, cell);
  };
  return std::lerp(std::lerp(corner(0, 0), corner(1, 0), ease(x)),
                   std::lerp(corner(0, 1), corner(1, 1), ease(x)), ease(y));
}

/// Plates with a dark joint, a bright upper lip and a rivet in each corner.
float plating(int x, int y, int width, int height) {
  const int across = std::min(x % width, width - 1 - x % width);
  const int down = std::min(y % height, height - 1 - y % height);
  const float plate = 0.76F + 0.07F * speckle(x / width, y / height, width + height);
  if (std::min(across, down) == 0) return 0.45F;
  if (y % height == height - 2 || x % width == 1) return plate + 0.09F;
  if (std::min(across, down) == 1) return plate - 0.09F;
  return (across - 7) * (across - 7) + (down - 7) * (down - 7) <= 2 ? plate - 0.2F : plate;
}

}  // namespace

SceneryMaker::SceneryMaker(const tb::Map& map, bool is_wad, const std::stop_token& stop)
    : map_(map),
      surfaces_(visible_surfaces(map, is_wad, stop)),
      atlas_(lay_out(surfaces_, map.world.bounds())) {}

WorldMesh SceneryMaker::make_mesh() const { return mesh_of(map_, surfaces_, atlas_); }
Image SceneryMaker::make_lightmap(const std::stop_token& stop) const {
  return bake(map_, surfaces_, atlas_, stop);
}

void Scenery::publish(WorldMesh mesh) {
  mesh_ = std::move(mesh);
  has_mesh_ = true;
}

void Scenery::publish(Image lightmap) {
  lightmap_ = std::move(lightmap);
  has_lightmap_ = true;
}

ThreadedScenery::ThreadedScenery(std::shared_ptr<const tb::Map> map, bool is_wad)
    : worker_([this, map = std::move(map), is_wad](const std::stop_token& stop) {
        const SceneryMaker maker(*map, is_wad, stop);
        publish(maker.make_mesh());
        publish(maker.make_lightmap(stop));
      }) {}

Image make_patterns() {
  Image image{pattern_size, pattern_size, {}};
  const auto byte = [](float value) { return static_cast<std::uint8_t>(std::clamp(value, 0.F, 1.F) * 255); };
  for (int y = 0; y < pattern_size; ++y) {
    for (int x = 0; x < pattern_size; ++x) {
      const float noise =
          0.55F * smooth_noise(x, y, 64) + 0.3F * smooth_noise(x, y, 32) + 0.15F * smooth_noise(x, y, 8);
      const float wear = (noise - 0.5F) * 0.1F + (speckle(x, y, 0) - 0.5F) * 0.03F;
      const int staggered = (x + y / 64 % 2 * 64) % pattern_size;
      image.pixels.push_back({byte(plating(x, y, 128, 128) + wear),
                              byte(plating(staggered, y, 128, 64) + wear),
                              byte(plating(x, y, 32, 256) + wear), byte(noise)});
    }
  }
  return image;
}

}  // namespace window
