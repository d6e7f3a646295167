#pragma once

#include <tickback/filters.hpp>
#include <vector>

namespace tb::access {

/// Drops datagrams from rejected addresses before `inner` sees them. Keys are known only after a handshake:
/// judge those in `ServerConfig::admit` and `ClientConfig::trusts`.
class FilteredEndpoint final : public Endpoint {
 public:
  /// Senders are on the side `peers`, but queries from `masters` are from servers. `inner` and `filters` must
  /// outlive this, and a change to `filters` holds from the next datagram.
  FilteredEndpoint(Endpoint& inner, const Filters& filters, FilterSide peers,
                   std::vector<Address> masters = {});

  /// Rules expire by this time, so set it about once a second.
  void set_wall_time(WallTime now) { wall_time_ = now; }
  void set_masters(std::vector<Address> masters) { masters_ = std::move(masters); }
  /// Whether it is one of the masters, and the filters accept it.
  [[nodiscard]] bool accepts_master(const Address& address) const;
  [[nodiscard]] std::uint64_t dropped(FilterSide from) const {
    return dropped_[static_cast<std::size_t>(from)];
  }

  void receive(Time now, const Address& from, Bytes datagram) override;
  [[nodiscard]] std::span<const Datagram> drain() override { return inner_->drain(); }

 private:
  Endpoint* inner_;
  const Filters* filters_;
  FilterSide peers_;
  std::vector<Address> masters_;
  WallTime wall_time_{};
  std::array<std::uint64_t, 2> dropped_{};
};

}  // namespace tb::access
