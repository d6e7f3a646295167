#pragma once

#include <functional>
#include <memory>
#include <string>
#include <tickback/datagram.hpp>
#include <tickback/result.hpp>

// All that the host needs of cpp-httplib, which is slow to compile.

namespace tb::host {

/// Answers GET, on threads of its own.
class HttpServer {
 public:
  struct Page {
    int status = 200;
    std::string text;
  };
  using Handler = std::function<Page(const std::string& path)>;

  [[nodiscard]] static Result<std::unique_ptr<HttpServer>> listen(const Address& address, Handler handler);
  virtual ~HttpServer() = default;

  [[nodiscard]] virtual const Address& address() const = 0;
};

/// Returns the answer's status. Connecting, writing and reading may each take a second.
[[nodiscard]] Result<int> post_json(const Address& server, const char* path, const std::string& json);

}  // namespace tb::host
