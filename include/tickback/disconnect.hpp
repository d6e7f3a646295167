#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tickback/export.hpp>

namespace tb {

/// Why a connection ended. Both ends learn it, unless the link is dead.
struct Disconnect {
  enum class Reason : std::uint8_t {
    left,           ///< The client said goodbye.
    timed_out,      ///< The other end fell silent.
    kicked,         ///< The game called `Server::kick`.
    shut_down,      ///< The server stopped.
    server_full,    ///< Every seat is taken.
    replaced,       ///< A newer connection came from the same address or key.
    wrong_version,  ///< The two ends speak different versions of the protocol.
    wrong_game,     ///< The two ends describe different types.
    wrong_key,      ///< The server is not the one that the client pinned.
    bad_level,      ///< The client could not load the level.
    overflow,       ///< Reliable messages piled up faster than the link took them.
    refused,        ///< The server does not admit this player, or the client does not trust this server.
    displaced,      ///< A registered player needed the seat.
  };

  Reason reason = Reason::left;
  std::string detail;  ///< May come from the other end: show it as text, and nothing more.
};

[[nodiscard]] TB_API std::string_view to_string(Disconnect::Reason reason);

}  // namespace tb
