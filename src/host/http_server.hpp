#pragma once

#include <memory>

#include "host/http.hpp"

namespace tb::host {

/// Serves pages on a thread of its own. A visitor that is slow or silent holds up no other.
class HttpServer {
 public:
  [[nodiscard]] static Result<std::unique_ptr<HttpServer>> listen(const Address& address, PageSource pages);
  virtual ~HttpServer() = default;

  [[nodiscard]] virtual const Address& address() const = 0;
};

}  // namespace tb::host
