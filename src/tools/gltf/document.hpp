#pragma once

#include <bit>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace tb::gltf {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are copied as they lie");

using Json = nlohmann::json;

inline constexpr std::size_t longest_name = 1000;

/// The reader throws this, or the JSON library's exceptions. The public functions turn both into errors.
struct BadFile : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A count, an offset or an index.
[[nodiscard]] std::size_t whole(const Json& number);
[[nodiscard]] std::size_t whole(const Json& object, const char* key, std::size_t otherwise);

/// A glTF file's JSON and buffers, of version 1 or 2.
class Document {
 public:
  /// `bytes` must outlive it. With no `folder`, a buffer in another file is an error.
  Document(std::string_view bytes, std::optional<std::filesystem::path> folder);

  [[nodiscard]] const Json& root() const { return root_; }
  /// Returns an object's member, or an empty array if it has none.
  [[nodiscard]] const Json& list_in(const Json& object, const char* key) const;
  /// Returns an item of a list such as "nodes". Version 1 refers to it by a name, and version 2 by a number.
  [[nodiscard]] const Json& item(const char* list, const Json& reference) const;
  /// The bytes of an item of "bufferViews". They last as long as the document.
  [[nodiscard]] std::string_view bytes_of(const Json& view);

 private:
  [[nodiscard]] std::string_view json_chunk_of(std::string_view glb);
  void check_extensions() const;
  [[nodiscard]] std::string_view buffer(const Json& description);

  std::optional<std::filesystem::path> folder_;
  Json root_, empty_ = Json::array();
  std::string_view binary_chunk_;
  std::map<const Json*, std::string> buffers_;
  std::size_t bytes_in_buffers_ = 0;
};

}  // namespace tb::gltf
