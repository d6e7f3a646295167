#pragma once

#include <span>
#include <string>
#include <tickback/query.hpp>

namespace cli {

/// What `tickback query` prints of one server, and of a master's list.
[[nodiscard]] std::string server_report(const tb::ServerBrowser::Entry& server, bool json);
[[nodiscard]] std::string list_report(const tb::ServerBrowser::Listing& listing,
                                      std::span<const tb::ServerBrowser::Entry> servers, bool json);

}  // namespace cli
