#pragma once

#include <functional>
#include <string>
#include <tickback/datagram.hpp>
#include <tickback/result.hpp>

// All that the host needs of cpp-httplib, which is slow to compile.

namespace tb::host {

struct Page {
  int status = 200;
  std::string text;
};

using PageSource = std::function<Page(const std::string& path)>;

/// Gives the whole response to a request that begins with `head`.
using Responder = std::function<std::string(std::string_view head)>;

/// It serves only GET and HEAD.
[[nodiscard]] Responder responder_for(PageSource pages);

/// Returns the answer's status. Connecting, writing and reading may each take a second.
[[nodiscard]] Result<int> post_json(const Address& server, const char* path, const std::string& json);

}  // namespace tb::host
