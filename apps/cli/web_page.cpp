#include "cli/web_page.hpp"

#include <filesystem>

namespace cli {

#ifdef TICKBACK_HAS_WEBRTC

tb::Result<std::optional<tb::WebConfig>> web_config(const ServeOptions& options) {
  if (!options.web_port) return std::nullopt;
  std::string folder = options.web_root;
  if (folder.empty()) {
    std::error_code ignored;
    const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", ignored);
    folder = program.parent_path().parent_path() / "share/tickback/web";
    if (!std::filesystem::is_directory(folder, ignored))
      return tb::fail("--web-port: the arena's page is not in " + folder +
                      "; build it with scripts/wasm, or give --web-root");
  }
  const std::string& host = options.web_bind.empty() ? options.bind : options.web_bind;
  return from_flag("--web-bind", tb::resolve(host, *options.web_port)).map([&](const tb::Address& address) {
    return std::optional(tb::WebConfig{address, folder, options.web_host});
  });
}

#else

tb::Result<std::optional<tb::WebConfig>> web_config(const ServeOptions& options) {
  if (!options.web_port) return std::nullopt;
  return tb::fail("--web-port: this program was built without OpenSSL 3, which WebRTC needs");
}

#endif

}  // namespace cli
