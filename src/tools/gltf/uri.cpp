#include "tools/gltf/uri.hpp"

#include <sodium.h>

#include <tickback/files.hpp>

#include "base/percent_encoding.hpp"
#include "platform/path.hpp"
#include "tools/gltf/document.hpp"

namespace tb::gltf {
namespace {

std::string decode_data(std::string_view uri) {
  constexpr std::string_view mark = ";base64,";
  const std::size_t start = uri.find(mark);
  if (start == std::string_view::npos) throw BadFile("a buffer's data is not in base64");
  const std::string_view text = uri.substr(start + mark.size());
  std::string bytes(text.size(), '\0');
  std::size_t size = 0;
  if (sodium_base642bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), text.data(),
                        text.size(), "=", &size, nullptr, sodium_base64_VARIANT_ORIGINAL_NO_PADDING) != 0)
    throw BadFile("a buffer's base64 is damaged");
  bytes.resize(size);
  return bytes;
}

}  // namespace

std::string read_uri(std::string_view uri, const std::optional<std::filesystem::path>& folder,
                     std::size_t size_limit) {
  namespace fs = std::filesystem;
  if (uri.starts_with("data:")) return decode_data(uri);
  const std::string buffer = "the buffer \"" + std::string(uri.substr(0, 200)) + "\"";
  if (!folder) throw BadFile(buffer + " is in another file, and this level must be in one");

  const fs::path base = fs::canonical(*folder);
  const auto is_outside = [&](const fs::path& path) {
    const fs::path relative = path.lexically_relative(base);
    return relative.empty() || *relative.begin() == "..";
  };
  // The name is checked before the disk is, so that no error tells whether a file outside exists.
  const fs::path named = (base / platform::to_path(percent_decoded(uri))).lexically_normal();
  if (uri.find("://") != std::string_view::npos || is_outside(named))
    throw BadFile(buffer + " is outside the level's folder");
  if (!fs::is_regular_file(named)) throw BadFile(buffer + " is missing");
  const fs::path path = fs::canonical(named);
  if (is_outside(path)) throw BadFile(buffer + " is a link to outside the level's folder");
  Result<std::string> bytes = files::read_bytes(platform::to_text(path), size_limit);
  if (!bytes) throw BadFile(bytes.error().message);
  return std::move(*bytes);
}

}  // namespace tb::gltf
