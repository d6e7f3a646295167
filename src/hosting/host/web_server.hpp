#pragma once

#include "hosting/host/http_server.hpp"

namespace tb::host {

/// Serves a game's page to browsers, and `description` as /tickback.json. The files of `folder`, if there is
/// one, are read now, so no request ever reaches the disk.
[[nodiscard]] Result<std::unique_ptr<HttpServer>> serve_web(const Address& address, const std::string& folder,
                                                            const std::string& description);

}  // namespace tb::host
