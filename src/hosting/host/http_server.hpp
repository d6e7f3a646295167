#pragma once

#include <functional>
#include <memory>
#include <string>
#include <tickback/datagram.hpp>
#include <tickback/result.hpp>

namespace tb::host {

struct Page {
  static constexpr std::string_view plain_text = "text/plain; version=0.0.4; charset=utf-8";

  /// `media_type` must outlive the server.
  Page(int its_status, std::string text, std::string_view its_media_type = plain_text)
      : status(its_status),
        body(std::make_shared<const std::string>(std::move(text))),
        media_type(its_media_type) {}

  int status;
  std::shared_ptr<const std::string> body;  ///< Visitors share it, so each takes little memory.
  std::string_view media_type;
  bool is_for_any_origin = false;  ///< Scripts on other sites may read it.
};

using PageSource = std::function<Page(const std::string& path)>;

/// Serves pages to GET and HEAD, on a thread of its own. A visitor that is slow or silent holds up no other.
class HttpServer {
 public:
  /// `purpose` only goes into errors. A visitor past `max_connections` takes the place of another.
  [[nodiscard]] static Result<std::unique_ptr<HttpServer>> listen(const Address& address,
                                                                  const std::string& purpose,
                                                                  std::size_t max_connections,
                                                                  PageSource pages);
  virtual ~HttpServer() = default;

  [[nodiscard]] virtual const Address& address() const = 0;
};

}  // namespace tb::host
