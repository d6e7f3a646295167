#include "tools/gltf/document.hpp"

#include <cmath>
#include <cstring>
#include <tickback/files.hpp>
#include <tickback/gltf.hpp>

#include "tools/gltf/uri.hpp"

namespace tb::gltf {
namespace {

constexpr std::size_t most_bytes_in_buffers = std::size_t{512} << 20;

/// Each takes up to a hundred bytes once it is parsed.
constexpr std::ptrdiff_t most_json_values = 4'000'000;

Json parse(std::string_view text) {
  const auto begins_a_value = [](char letter) { return letter == ',' || letter == '[' || letter == '{'; };
  if (std::ranges::count_if(text, begins_a_value) > most_json_values)
    throw BadFile("its JSON has more than 4 million values");
  return Json::parse(text);
}

std::uint32_t word_at(std::string_view bytes, std::size_t offset) {
  if (offset + 4 > bytes.size()) throw BadFile("the file is cut short");
  std::uint32_t word = 0;
  std::memcpy(&word, &bytes[offset], sizeof word);
  return word;
}

/// Whether a level plays the same without the extension, or has what it takes.
bool is_understood(std::string_view extension) {
  constexpr std::array<std::string_view, 8> beginnings{
      "KHR_materials_", "KHR_texture_",  "EXT_texture_",        "MSFT_texture_",
      "KHR_lights_",    "KHR_technique", "KHR_node_visibility", "KHR_mesh_quantization"};
  return std::ranges::any_of(beginnings, [&](std::string_view one) { return extension.starts_with(one); });
}

}  // namespace

std::size_t whole(const Json& number) {
  const auto value = number.get<double>();
  if (value < 0 || value > UINT32_MAX || value != std::floor(value))
    throw BadFile(number.dump() + " stands where a count or an index belongs");
  return static_cast<std::size_t>(value);
}

std::size_t whole(const Json& object, const char* key, std::size_t otherwise) {
  return object.contains(key) ? whole(object[key]) : otherwise;
}

Document::Document(std::string_view bytes, std::optional<std::filesystem::path> folder)
    : folder_(std::move(folder)) {
  if (is_glb(bytes)) {
    root_ = parse(json_chunk_of(bytes));
  } else {
    const Result<std::string> text = files::as_text(std::string(bytes), "it");
    if (!text) throw BadFile("it is neither binary glTF nor text");
    root_ = parse(*text);
  }
  if (!root_.contains("asset")) throw BadFile("it has no \"asset\", so it is not glTF");
  const Json& asset = root_["asset"];
  const Json& version = list_in(asset, asset.contains("minVersion") ? "minVersion" : "version");
  // A later minor version can be read as 2.0, unless it says that it cannot.
  if (version.is_string() && (asset.contains("minVersion") ? version > "2.0" : version >= "3"))
    throw BadFile("it is of a later version than glTF 2");
  check_extensions();
}

std::string_view Document::json_chunk_of(std::string_view glb) {
  if (word_at(glb, 4) == 1) throw BadFile("it needs the extension KHR_binary_glTF; export it as glTF 2");
  if (word_at(glb, 4) != 2) throw BadFile("it is of a later version than glTF 2");
  if (word_at(glb, 8) > glb.size()) throw BadFile("the file is cut short");
  glb = glb.substr(0, word_at(glb, 8));
  // A chunk is its length, its type and its bytes. The JSON comes first, and the buffer second.
  const auto chunk_at = [&](std::size_t offset) {
    const std::size_t length = word_at(glb, offset);
    if (offset + 8 + length > glb.size()) throw BadFile("the file is cut short");
    return glb.substr(offset + 8, length);
  };
  const std::string_view json = chunk_at(12);
  if (const std::size_t next = 20 + json.size(); next < glb.size()) binary_chunk_ = chunk_at(next);
  return json;
}

void Document::check_extensions() const {
  const auto refuse = [](const std::string& name) {
    throw BadFile("it needs the extension " + name + "; export it without that");
  };
  for (const Json& name : list_in(root_, "extensionsRequired")) {
    if (!is_understood(name.get<std::string>())) refuse(name);
  }
  // A viewer may do without this one, but the level would lack all but one copy of a mesh.
  for (const Json& name : list_in(root_, "extensionsUsed")) {
    if (name == "EXT_mesh_gpu_instancing") refuse(name);
  }
}

const Json& Document::list_in(const Json& object, const char* key) const {
  return object.contains(key) ? object[key] : empty_;
}

const Json& Document::item(const char* list, const Json& reference) const {
  const Json& items = list_in(root_, list);
  if (reference.is_string() && reference.get_ref<const std::string&>().size() > longest_name)
    throw BadFile("an item's name is over 1,000 bytes long");
  if (reference.is_string() ? !items.contains(reference.get<std::string>())
                            : whole(reference) >= items.size())
    throw BadFile(std::string("\"") + list + "\" has no item " + reference.dump());
  return reference.is_string() ? items.at(reference.get<std::string>()) : items.at(whole(reference));
}

std::string_view Document::bytes_of(const Json& view) {
  const std::string_view all = buffer(item("buffers", view.at("buffer")));
  const std::size_t offset = whole(view, "byteOffset", 0);
  const std::size_t length = whole(view, "byteLength", all.size() - std::min(offset, all.size()));
  if (offset + length > all.size()) throw BadFile("a buffer is shorter than its views need");
  return all.substr(offset, length);
}

std::string_view Document::buffer(const Json& description) {
  if (!description.contains("uri")) return binary_chunk_;
  const auto [known, is_new] = buffers_.try_emplace(&description);
  if (is_new) {
    known->second = read_uri(description["uri"].get_ref<const std::string&>(), folder_,
                             most_bytes_in_buffers - bytes_in_buffers_);
    bytes_in_buffers_ = std::min(bytes_in_buffers_ + known->second.size(), most_bytes_in_buffers);
  }
  return known->second;
}

}  // namespace tb::gltf
