#include <tickback/link.hpp>
#include <utility>

namespace tb {

ImpairedEndpoint::ImpairedEndpoint(Endpoint& inner, Link inward, Link outward)
    : inner_(&inner), inward_(std::move(inward)), outward_(std::move(outward)) {}

void ImpairedEndpoint::receive(Time now, const Address& from, Bytes datagram) {
  if (datagram.size() > max_datagram_size) {
    inner_->receive(now, from, datagram);
  } else {
    inward_.send(now, from, datagram);
  }
}

void ImpairedEndpoint::advance(Time now) {
  advanced_to_ = now;
  inward_.deliver(
      now, [&](Time arrival, const Datagram& due) { inner_->receive(arrival, due.peer, due.bytes()); });
  outward_.send(now, inner_->drain());
}

std::span<const Datagram> ImpairedEndpoint::drain() {
  drained_.clear();
  while (const Datagram* due = outward_.receive(advanced_to_)) drained_.push_back(*due);
  return drained_;
}

}  // namespace tb
