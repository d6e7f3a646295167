#pragma once

#include <tickback/datagram.hpp>
#include <tuple>

namespace tb {

/// For maps by address. The addresses of one network lie side by side.
struct AddressOrder {
  bool operator()(const Address& a, const Address& b) const {
    return std::tie(a.family, a.host, a.port) < std::tie(b.family, b.host, b.port);
  }
};

}  // namespace tb
