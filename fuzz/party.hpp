#pragma once

#include <memory>

#include "target.hpp"

namespace tb::fuzz {

/// An endpoint and the loop around it. It is deterministic, so that what it once heard can be played to it
/// again.
class Party {
 public:
  virtual ~Party() = default;

  [[nodiscard]] virtual Endpoint& endpoint() = 0;
  virtual void run_frame(Time now) = 0;
  /// Whether the conversation has got as far as a whole one does.
  [[nodiscard]] virtual bool is_under_way() const = 0;
};

using Parties = std::vector<std::unique_ptr<Party>>;

/// Of the party with that place in a conversation: 0 to 3.
[[nodiscard]] Address address_of(std::size_t party);

/// Has them talk for so many frames, and returns a record of each datagram that each heard.
[[nodiscard]] std::vector<Inputs> converse(const Parties& parties, int frames, double loss);
/// A record's first byte gives the sender and the wait. The rest is the datagram.
[[nodiscard]] bool play_to(Party& party, std::span<const std::string> records);

}  // namespace tb::fuzz
