#include "web/scenery.hpp"

#include <cstring>

#include "arena/level/level.hpp"
#include "web/page.hpp"

namespace web {
namespace {

/// Both ends are the same build, so plain structs cross as they lie in memory.
class Parcel {
 public:
  template <class T>
  void operator()(const T& value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  template <class T>
  void operator()(const std::vector<T>& items) {
    (*this)(items.size());
    bytes_.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
  }
  void post() const { page::post_scenery(bytes_.data(), bytes_.size()); }

 private:
  std::string bytes_;
};

class Unpacker {
 public:
  explicit Unpacker(tb::Bytes bytes) : rest_(bytes) {}

  template <class T>
  void operator()(T& value) {
    take(&value, sizeof value);
  }
  template <class T>
  void operator()(std::vector<T>& items) {
    std::size_t count = 0;
    (*this)(count);
    items.resize(count);
    take(items.data(), count * sizeof(T));
  }

 private:
  void take(void* to, std::size_t size) {
    std::memcpy(to, rest_.data(), size);
    rest_ = rest_.subspan(size);
  }

  tb::Bytes rest_;
};

template <class Archive>
void visit(window::WorldMesh& mesh, Archive& archive) {
  archive(mesh.vertices);
  for (window::WorldMesh::Range* range : {&mesh.opaque, &mesh.sky, &mesh.clear}) archive(*range);
  archive(mesh.movers);
}

template <class Archive>
void visit(window::Image& image, Archive& archive) {
  archive(image.width);
  archive(image.height);
  archive(image.pixels);
}

template <class Part>
void post(Part part) {
  Parcel parcel;
  visit(part, parcel);
  parcel.post();
}

template <class Part>
Part unpack(tb::Bytes bytes) {
  Part part;
  Unpacker unpacker(bytes);
  visit(part, unpacker);
  return part;
}

}  // namespace

void make_scenery(std::string_view map) {
  // The page has loaded this map already, so it cannot fail.
  const tb::WadLevel level = arena::parse_any_map(map, "the map").value();
  const window::SceneryMaker maker(level.map, level.sectors != nullptr);
  post(maker.make_mesh());
  post(maker.make_lightmap());
}

void take_scenery(tb::Bytes bytes, window::Scenery& scenery) {
  if (scenery.mesh() == nullptr) {
    scenery.publish(unpack<window::WorldMesh>(bytes));
  } else {
    scenery.publish(unpack<window::Image>(bytes));
  }
}

}  // namespace web
