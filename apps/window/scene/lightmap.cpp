#include "window/scene/lightmap.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace window {
namespace {

constexpr float sample_budget = 90'000;
constexpr float finest_spacing = 14;
constexpr int tallest_atlas = 4096;
constexpr int shade_rays = 8;
constexpr float shade_reach = 110;
constexpr std::size_t max_lamps = 512;

struct Lamp {
  Vec3 position;
  float reach;
  Vec3 colour;
};

bool takes_light(const Surface& surface, const tb::Bounds& world) {
  if (surface.finish > Finish::ceiling) return false;
  // The outside of the map is never seen.
  const Vec3 out = surface.pieces.front().front() + surface.normal;
  return out.x > world.min.x - 0.9F && out.x < world.max.x + 0.9F && out.y > world.min.y - 0.9F &&
         out.y < world.max.y + 0.9F && out.z > world.min.z - 0.9F;
}

/// With one step from edge to edge.
Chart extent_of(const Surface& surface) {
  tb::Bounds extent{{1e9F, 1e9F, 0}, {-1e9F, -1e9F, 0}};
  for (const Polygon& piece : surface.pieces) {
    for (const Vec3 corner : piece) {
      const float u = dot(corner, surface.u);
      const float v = dot(corner, surface.v);
      extent = {{std::min(extent.min.x, u), std::min(extent.min.y, v), 0},
                {std::max(extent.max.x, u), std::max(extent.max.y, v), 0}};
    }
  }
  const Vec3 size = extent.max - extent.min;
  return {0, 0, 2, 2, extent.min.x, extent.min.y, std::max(size.x, 0.1F), std::max(size.y, 0.1F)};
}

std::vector<Lamp> lamps_of(const tb::Map& map) {
  constexpr Vec3 warm{0.80F, 0.62F, 0.40F};
  std::vector<Lamp> lamps;
  for (const tb::MapEntity& entity : map.entities) {
    const std::optional<Vec3> origin = entity.vector("origin");
    if (!entity.classname.starts_with("light") || !origin || tb::length(*origin) > 1e6F) continue;
    lamps.push_back({*origin, std::clamp(entity.number("light").value_or(300) * 1.8F, 260.F, 1000.F), warm});
  }
  if (lamps.empty()) {
    for (const tb::Spawn& spawn : map.spawns) lamps.push_back({spawn.origin + Vec3{0, 0, 28}, 520, warm});
  }
  for (const tb::Brush* brush : still_brushes(map)) {
    const auto [low, high] = brush->bounds;
    if (brush->material == tb::Material::lava)
      lamps.push_back({{(low.x + high.x) / 2, (low.y + high.y) / 2, high.z + 24}, 380, {1.3F, 0.4F, 0.05F}});
  }
  lamps.resize(std::min(lamps.size(), max_lamps));
  return lamps;
}

tb::World world_of(const tb::Map& map, tb::Material material) {
  std::vector<tb::Brush> brushes;
  for (const tb::Brush* brush : still_brushes(map)) {
    if (brush->material == material) brushes.push_back(*brush);
  }
  std::vector<tb::Mesh> meshes;
  for (const tb::Mesh& mesh : map.meshes) {
    if (mesh.material == material) meshes.push_back(mesh);
  }
  return tb::World::create(meshes, brushes).value();
}

class Baker {
 public:
  explicit Baker(const tb::Map& map)
      : solid_(world_of(map, tb::Material::solid)),
        sky_(world_of(map, tb::Material::sky)),
        lamps_(lamps_of(map)) {}

  void paint(const Surface& surface, const Chart& chart, Image& image) {
    samples_.clear();
    const Vec3 plane = surface.normal * (dot(surface.pieces.front().front(), surface.normal) + 0.75F);
    const auto along = [](int index, int count) {
      return std::clamp(static_cast<float>(index), 0.06F, static_cast<float>(count - 1) - 0.06F);
    };
    for (int row = 0; row < chart.rows; ++row) {
      for (int column = 0; column < chart.columns; ++column) {
        const Vec3 point = plane + surface.u * (chart.min_u + chart.step_u * along(column, chart.columns)) +
                           surface.v * (chart.min_v + chart.step_v * along(row, chart.rows));
        samples_.push_back(light_at(point, surface, (row & 1) * 2 + (column & 1)));
      }
    }
    const auto byte = [](float value) { return static_cast<std::uint8_t>(std::min(255.F, value * 128)); };
    for (int row = 0; row < chart.rows; ++row) {
      for (int column = 0; column < chart.columns; ++column) {
        const Vec3 value = softened(chart, column, row);
        image.pixels[image.index_of(chart.x + column, chart.y + row)] = {byte(value.x), byte(value.y),
                                                                         byte(value.z), 255};
      }
    }
  }

 private:
  /// Neighbours turn their rays by different `quarter`s, and `softened` averages them.
  [[nodiscard]] float openness(Vec3 point, const Surface& surface, int quarter) const {
    float open = 0;
    for (int i = 0; i < shade_rays; ++i) {
      const float lean = std::sqrt((static_cast<float>(i) + 0.9F) / shade_rays);
      const tb::SinCos turn = tb::sin_cos(static_cast<float>(i * 137 + quarter * 90));
      const Vec3 way =
          (surface.u * turn.cos + surface.v * turn.sin) * lean + surface.normal * std::sqrt(1 - lean * lean);
      open += solid_.ray(point, point + way * shade_reach).fraction;
    }
    return open / shade_rays;
  }

  [[nodiscard]] bool is_sunlit(Vec3 point) const {
    return !solid_.ray(point, sky_.ray(point, point + sunward * 4096).end).blocked();
  }

  /// Nothing inside a wall.
  [[nodiscard]] std::optional<Vec3> light_at(Vec3 point, const Surface& surface, int quarter) const {
    if (solid_.contents(point) == tb::Contents::solid) return std::nullopt;
    const Vec3 normal = surface.normal;
    Vec3 lamplight;
    for (const Lamp& lamp : lamps_) {
      const Vec3 way = lamp.position - point;
      if (dot(way, way) >= lamp.reach * lamp.reach || dot(way, normal) <= 0) continue;
      if (solid_.ray(point, lamp.position).blocked()) continue;
      const float facing = 0.35F + 0.65F * dot(tb::normalize(way), normal);
      lamplight += lamp.colour * (facing * (1 - tb::length(way) / lamp.reach));
    }
    const float open = openness(point, surface, quarter);
    const float facing = 1 + 0.16F * normal.z + 0.13F * normal.x + 0.05F * normal.y;
    Vec3 sum = Vec3{0.53F, 0.59F, 0.70F} * (facing * (0.32F + 0.72F * open * open));
    sum += lamplight * (open / (1 + lamplight.x * 0.9F));
    const float sun = dot(normal, sunward);
    if (sun > 0 && is_sunlit(point)) sum += Vec3{0.58F, 0.47F, 0.30F} * std::sqrt(sun);
    return sum;
  }

  [[nodiscard]] Vec3 softened(const Chart& chart, int column, int row) const {
    Vec3 sum;
    float weights = 0;
    for (int y = std::max(0, row - 1); y <= std::min(chart.rows - 1, row + 1); ++y) {
      for (int x = std::max(0, column - 1); x <= std::min(chart.columns - 1, column + 1); ++x) {
        const std::optional<Vec3>& sample = samples_[index_in_rows(chart.columns, x, y)];
        if (!sample) continue;
        const float weight = (x == column ? 2.F : 1.F) * (y == row ? 2.F : 1.F);
        sum += *sample * weight;
        weights += weight;
      }
    }
    return weights > 0 ? sum / weights : Vec3{0.36F, 0.39F, 0.45F};
  }

  tb::World solid_, sky_;
  std::vector<Lamp> lamps_;
  std::vector<std::optional<Vec3>> samples_;
};

}  // namespace

Atlas lay_out(const std::vector<Surface>& surfaces, const tb::Bounds& world) {
  Atlas atlas;
  float area = 0;
  for (const Surface& surface : surfaces) {
    const Chart& chart =
        atlas.charts.emplace_back(takes_light(surface, world) ? extent_of(surface) : Chart{});
    area += chart.step_u * chart.step_v;
  }
  const float spacing = std::max(finest_spacing, std::sqrt(area / sample_budget));
  const auto divide = [&](int& count, float& step) {
    count = std::min(static_cast<int>(std::ceil(step / spacing)) + 1, Atlas::width);
    step /= static_cast<float>(count - 1);
  };
  std::vector<Chart*> tallest_first;
  for (Chart& chart : atlas.charts) {
    if (chart.rows == 0) continue;
    divide(chart.columns, chart.step_u);
    divide(chart.rows, chart.step_v);
    tallest_first.push_back(&chart);
  }
  std::ranges::sort(tallest_first, std::greater{}, &Chart::rows);

  int x = 0;
  int shelf = 0;
  for (Chart* chart : tallest_first) {
    if (x + chart->columns > Atlas::width) {
      x = 0;
      shelf = atlas.height;
    }
    if (shelf + chart->rows > tallest_atlas) {
      *chart = {};
      continue;
    }
    chart->x = std::exchange(x, x + chart->columns);
    chart->y = shelf;
    atlas.height = std::max(atlas.height, shelf + chart->rows);
  }
  return atlas;
}

Image bake(const tb::Map& map, const std::vector<Surface>& surfaces, const Atlas& atlas,
           const std::stop_token& stop) {
  Image image{Atlas::width, atlas.height, {}};
  image.pixels.resize(image.index_of(0, image.height));
  Baker baker(map);
  for (std::size_t i = 0; i < surfaces.size() && !stop.stop_requested(); ++i)
    baker.paint(surfaces[i], atlas.charts[i], image);
  return image;
}

}  // namespace window
