#include <algorithm>
#include <cassert>
#include <tickback/udp.hpp>
#include <utility>

#include "net/udp/native.hpp"

namespace tb {

Result<UdpSocket> UdpSocket::open(const Address& address, bool is_client) {
  if (address.family == Address::Family::local) return fail("a UDP socket needs an IPv4 or IPv6 address");

  native::start_network();
  SocketAddress name = to_socket_address(address, address.family);
  UdpSocket opened(native::open(name), address.family);
  opened.picks_source_ = !is_client && to_address(name).host == Address{}.host;
  if (opened.handle_ == native::no_handle ||
      (opened.picks_source_ && !native::report_destinations(opened.handle_, address.family)) ||
      !native::bind(opened.handle_, name)) {
    const std::string cause = native::last_failure();
    return fail("cannot bind UDP " + to_string(address) + ": " + cause, Error::Kind::system);
  }
  opened.address_ = to_address(name);
  return opened;
}

Result<UdpSocket> UdpSocket::bind(const Address& address) { return open(address, false); }

Result<UdpSocket> UdpSocket::bind_to_reach(const Address& server) {
  constexpr decltype(Address::host) ipv4_loopback{127, 0, 0, 1};

  Address own{.family = server.family};
  if (is_loopback(server)) own.host = server.family == Address::Family::ipv4 ? ipv4_loopback : server.host;
  return open(own, true);
}

UdpSocket::UdpSocket(UdpSocket&& other) noexcept
    : handle_(std::exchange(other.handle_, native::no_handle)),
      family_(other.family_),
      picks_source_(other.picks_source_),
      address_(other.address_),
      stats_(other.stats_),
      read_until_(other.read_until_) {}

UdpSocket& UdpSocket::operator=(UdpSocket&& other) noexcept {
  UdpSocket taken(std::move(other));
  std::swap(handle_, taken.handle_);
  family_ = taken.family_;
  picks_source_ = taken.picks_source_;
  address_ = taken.address_;
  stats_ = taken.stats_;
  read_until_ = taken.read_until_;
  return *this;
}

UdpSocket::~UdpSocket() {
  if (handle_ != native::no_handle) native::close(handle_);
}

std::size_t UdpSocket::receive_buffer_size() const {
  return static_cast<std::size_t>(native::buffer_size(handle_, SO_RCVBUF));
}

std::optional<std::string> UdpSocket::buffer_warning() const {
  return native::describe_small_buffers(native::buffer_size(handle_, SO_RCVBUF),
                                        native::buffer_size(handle_, SO_SNDBUF));
}

std::size_t UdpSocket::receive(Time now, Endpoint& to, std::size_t size_limit) {
  assert(size_limit <= 32768 && "the size limit is too large");
  const std::size_t room = size_limit + 1;
  const std::size_t batch_size = std::min(native::batch_size, sizeof(native::ReceiveBuffer) / room);
  const native::ArrivalClock clock{now, std::chrono::system_clock::now().time_since_epoch(), read_until_};
  std::size_t total = 0;
  while (total < receive_limit) {
    const std::size_t most = std::min(batch_size, receive_limit - total);
    const std::size_t count = native::receive_batch({handle_, family_, picks_source_}, most, room, clock, to);
    total += count;
    if (count < most) break;
  }
  if (total < receive_limit) read_until_ = now;
  stats_.received += total;
  return total;
}

void UdpSocket::send(std::span<const Datagram> datagrams) {
  native::send({handle_, family_, picks_source_}, datagrams, stats_);
}

void UdpSocket::wait(Duration longest) const {
  const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(longest).count();
  native::wait(handle_, static_cast<int>(std::clamp<std::int64_t>(milliseconds, 0, INT32_MAX)));
}

}  // namespace tb
