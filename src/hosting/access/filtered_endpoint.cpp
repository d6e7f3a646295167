#include "hosting/access/filtered_endpoint.hpp"

#include <algorithm>

namespace tb::access {

FilteredEndpoint::FilteredEndpoint(Endpoint& inner, const Filters& filters, FilterSide peers,
                                   std::vector<Address> masters)
    : inner_(&inner), filters_(&filters), peers_(peers), masters_(std::move(masters)) {}

bool FilteredEndpoint::accepts_master(const Address& address) const {
  return std::ranges::find(masters_, address) != masters_.end() &&
         filters_->servers.accepts(address, wall_time_);
}

void FilteredEndpoint::receive(Time now, const Address& from, Bytes datagram) {
  // Only a query is judged as a master's, so that a master's address opens no way to join.
  const bool from_master =
      !datagram.empty() && datagram[0] == 0xFF && std::ranges::find(masters_, from) != masters_.end();
  const FilterSide side = from_master ? FilterSide::servers : peers_;
  if (filters_->of(side).accepts(from, wall_time_)) {
    inner_->receive(now, from, datagram);
  } else {
    ++dropped_[static_cast<std::size_t>(side)];
  }
}

}  // namespace tb::access
