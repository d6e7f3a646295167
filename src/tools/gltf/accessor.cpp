#include "tools/gltf/accessor.hpp"

#include <cstring>
#include <limits>
#include <span>

namespace tb::gltf {
namespace {

/// Where some elements lie in a buffer.
struct Elements {
  std::string_view bytes;
  std::size_t offset;
  std::size_t stride;  ///< 0 if they are packed.
  std::size_t width;
  bool is_normalized;  ///< If so, an integer stands for a share of its type's range.
};

template <class T>
void read_as(const Elements& from, std::span<double> out) {
  const std::size_t count = out.size() / from.width;
  const std::size_t size = from.width * sizeof(T);
  const std::size_t stride = from.stride == 0 ? size : from.stride;
  if (count > 0 && from.offset + (count - 1) * stride + size > from.bytes.size())
    throw BadFile("an accessor reaches past the end of its buffer view");
  const bool is_share = from.is_normalized && std::is_integral_v<T>;
  for (std::size_t element = 0; element < count; ++element) {
    for (std::size_t part = 0; part < from.width; ++part) {
      T value{};
      std::memcpy(&value, &from.bytes[from.offset + element * stride + part * sizeof(T)], sizeof(T));
      const auto number = static_cast<double>(value);
      out[element * from.width + part] =
          is_share ? std::max(-1.0, number / std::numeric_limits<T>::max()) : number;
    }
  }
}

/// `place` names a buffer view and an offset, and `format` the type of the numbers there.
void read_elements(Document& document, const Json& place, const Json& format, std::size_t width,
                   std::span<double> out) {
  const Json& view = document.item("bufferViews", place.at("bufferView"));
  // Version 1 has the stride in the accessor.
  const Elements from{document.bytes_of(view), whole(place, "byteOffset", 0),
                      whole(view, "byteStride", whole(place, "byteStride", 0)), width,
                      format.value("normalized", false)};
  switch (static_cast<Component>(std::min<std::size_t>(whole(format.at("componentType")), UINT16_MAX))) {
    case Component::int8: return read_as<std::int8_t>(from, out);
    case Component::uint8: return read_as<std::uint8_t>(from, out);
    case Component::int16: return read_as<std::int16_t>(from, out);
    case Component::uint16: return read_as<std::uint16_t>(from, out);
    case Component::uint32: return read_as<std::uint32_t>(from, out);
    case Component::float32: return read_as<float>(from, out);
  }
  throw BadFile("an accessor's componentType is unknown");
}

/// A sparse accessor lists the elements that differ from those in its buffer view, or from zero.
void replace_sparse(Document& document, const Json& accessor, std::size_t width, std::span<double> numbers) {
  const Json& sparse = accessor["sparse"];
  const std::size_t count = numbers.size() / width;
  if (whole(sparse.at("count")) > count)
    throw BadFile("a sparse accessor replaces more elements than it has");
  std::vector<double> places(whole(sparse["count"]));
  std::vector<double> values(places.size() * width);
  read_elements(document, sparse.at("indices"), sparse.at("indices"), 1, places);
  read_elements(document, sparse.at("values"), accessor, width, values);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const bool is_there = places[i] >= 0 && places[i] < static_cast<double>(count);
    if (!is_there) throw BadFile("a sparse accessor replaces an element that it does not have");
    std::copy_n(&values[i * width], width, &numbers[static_cast<std::size_t>(places[i]) * width]);
  }
}

}  // namespace

std::vector<double> read_accessor(Document& document, const Json& reference, std::size_t width,
                                  std::size_t most) {
  const Json& accessor = document.item("accessors", reference);
  const std::string type = width == 1 ? "SCALAR" : "VEC3";
  if (accessor.at("type") != type)
    throw BadFile("accessor " + reference.dump() + " should be of type " + type);
  const std::size_t count = whole(accessor.at("count"));
  if (count > most) throw BadFile("it has more than 4 million triangles, or 12 million vertices");
  std::vector<double> numbers(count * width);
  if (accessor.contains("bufferView")) read_elements(document, accessor, accessor, width, numbers);
  if (accessor.contains("sparse")) replace_sparse(document, accessor, width, numbers);
  return numbers;
}

}  // namespace tb::gltf
