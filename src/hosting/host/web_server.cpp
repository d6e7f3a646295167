#include "hosting/host/web_server.hpp"

#include <algorithm>
#include <map>
#include <tickback/files.hpp>

#include "base/percent_encoding.hpp"
#include "platform/path.hpp"

namespace tb::host {
namespace {

using Site = std::map<std::string, Page>;

constexpr std::size_t largest_site = std::size_t{256} << 20;

/// Nothing else is served, so that a key or a config that lies in the folder stays private.
std::string_view media_type_of(const std::filesystem::path& file) {
  constexpr auto types = std::to_array<std::pair<std::string_view, std::string_view>>({
      {".html", "text/html; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".mjs", "text/javascript; charset=utf-8"},
      {".wasm", "application/wasm"},
      {".glb", "model/gltf-binary"},
      {".png", "image/png"},
      {".jpg", "image/jpeg"},
      {".webp", "image/webp"},
      {".svg", "image/svg+xml"},
      {".ico", "image/x-icon"},
      {".ogg", "audio/ogg"},
      {".mp3", "audio/mpeg"},
      {".wav", "audio/wav"},
      {".woff2", "font/woff2"},
  });
  const std::string suffix = platform::to_text(file.extension());
  const auto found = std::ranges::find(types, suffix, [](const auto& type) { return type.first; });
  return found != types.end() ? found->second : "";
}

Result<Site> read_site(const std::string& folder) {
  Site site;
  if (folder.empty()) return site;
  std::size_t size = 0;
  const std::filesystem::path root = platform::to_path(folder);
  try {
    for (auto entry = std::filesystem::recursive_directory_iterator(root); entry != end(entry); ++entry) {
      const std::filesystem::path& file = entry->path();
      if (platform::to_text(file.filename()).starts_with('.')) {
        entry.disable_recursion_pending();
        continue;
      }
      if (!entry->is_regular_file() || media_type_of(file).empty()) continue;
      Result<std::string> bytes = files::read_bytes(platform::to_text(file), largest_site);
      if (!bytes) return fail(bytes.error());
      if ((size += bytes->size()) > largest_site)
        return fail(folder + ": a page's files may take 256 MiB at most");
      const std::u8string path = file.lexically_relative(root).generic_u8string();
      site.try_emplace('/' + std::string(path.begin(), path.end()), 200, std::move(*bytes),
                       media_type_of(file));
    }
  } catch (const std::filesystem::filesystem_error& error) {
    return fail(folder + ": cannot read the page's folder: " + error.code().message());
  }
  if (!site.contains("/index.html")) return fail(folder + ": the page's folder has no index.html");
  return site;
}

}  // namespace

Result<std::unique_ptr<HttpServer>> serve_web(const Address& address, const std::string& folder,
                                              const std::string& description) {
  Result<Site> site = read_site(folder);
  if (!site) return fail(site.error());
  Page& described = site->try_emplace("/tickback.json", 200, description, "application/json").first->second;
  described.is_for_any_origin = true;
  constexpr std::size_t max_connections = 128;  // A browser opens six at once.
  return HttpServer::listen(
      address, "the page", max_connections, [pages = std::move(*site)](const std::string& path) {
        const auto found = pages.find(percent_decoded(path) + (path.ends_with('/') ? "index.html" : ""));
        return found != pages.end() ? found->second : Page{404, "there is no such page\n"};
      });
}

}  // namespace tb::host
