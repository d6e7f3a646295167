#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <tickback/query.hpp>

namespace tb::query {

/// `getinfo` or `getstatus`. Only the second draws players and further keys.
enum class Detail : std::uint8_t { info, status };

/// An `infoResponse` or a `statusResponse`.
struct Reply {
  Detail detail = Detail::info;
  std::string challenge;
  GameId game;
  ServerFacts facts;
  std::optional<std::uint64_t> introduction_token = std::nullopt;  ///< Only a master is sent it.
};

/// Whether a reply could return it unchanged.
[[nodiscard]] bool is_challenge(std::string_view text);

/// Always fits in one datagram.
[[nodiscard]] std::string write_reply(const Reply& reply);
/// A key that is missing leaves its text empty and its number 0.
[[nodiscard]] std::optional<Reply> read_reply(std::string_view message);

}  // namespace tb::query
