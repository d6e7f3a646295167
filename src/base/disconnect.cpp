#include <tickback/disconnect.hpp>

namespace tb {

std::string_view to_string(Disconnect::Reason reason) {
  switch (reason) {
    case Disconnect::Reason::left: return "left";
    case Disconnect::Reason::timed_out: return "timed out";
    case Disconnect::Reason::kicked: return "kicked";
    case Disconnect::Reason::shut_down: return "the server shut down";
    case Disconnect::Reason::server_full: return "the server is full";
    case Disconnect::Reason::replaced: return "replaced by a newer connection";
    case Disconnect::Reason::wrong_version: return "different protocol versions";
    case Disconnect::Reason::wrong_game: return "different games";
    case Disconnect::Reason::wrong_key: return "not the pinned server";
    case Disconnect::Reason::bad_level: return "the level did not load";
    case Disconnect::Reason::overflow: return "too many reliable messages waiting";
    case Disconnect::Reason::refused: return "refused";
    case Disconnect::Reason::displaced: return "a registered player needed the seat";
  }
  return "unknown";
}

}  // namespace tb
