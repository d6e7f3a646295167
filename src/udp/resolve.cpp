#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <tickback/udp.hpp>

#include "udp/native.hpp"

namespace tb {
namespace {

/// The longest name that DNS carries, and a port.
constexpr std::size_t max_text_size = 253 + 6;

/// Text that passes can be quoted in a message, and handed to the C library whole.
Result<> check_characters(std::string_view text) {
  if (text.size() > max_text_size) return fail("the address is too long");
  if (!std::all_of(text.begin(), text.end(), [](char c) { return c > ' ' && c <= '~'; })) {
    return fail("the address holds a space, a control character or one outside ASCII");
  }
  return {};
}

std::string in_quotes(std::string_view text) { return '"' + std::string(text) + '"'; }

Result<Address> parse_ipv4(const std::string& host) {
  SocketAddress parsed{.ipv4 = {}};
  parsed.ipv4.sin_family = AF_INET;
  if (inet_pton(AF_INET, host.c_str(), &parsed.ipv4.sin_addr) == 1) return to_address(parsed);
  return fail(in_quotes(host) + " is not an IPv4 address");
}

Result<Address> parse_ipv6(const std::string& host) {
  SocketAddress parsed{.ipv6 = {}};
  parsed.ipv6.sin6_family = AF_INET6;
  if (inet_pton(AF_INET6, host.c_str(), &parsed.ipv6.sin6_addr) == 1) return to_address(parsed);
  if (std::ranges::count(host, ':') == 1)
    return fail(in_quotes(host) + " has a port, where only a host is wanted");
  return fail(in_quotes(host) + " is not an IPv6 address");
}

Result<Address> look_up(const std::string& name) {
  native::start_network();
  addrinfo hints{};
  hints.ai_socktype = SOCK_DGRAM;
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(name.c_str(), nullptr, &hints, &found); error != 0) {
    return fail("cannot find the host " + in_quotes(name) + ": " + native::describe_lookup_error(error),
                error == EAI_NONAME ? Error::Kind::bad_input : Error::Kind::system);
  }
  // Servers listen on 127.0.0.1 by default, so "localhost" must not become ::1.
  const addrinfo* best = found;
  while (best != nullptr && best->ai_family != AF_INET) best = best->ai_next;
  if (best == nullptr) best = found;

  SocketAddress address{.ipv6 = {}};
  std::memcpy(&address, best->ai_addr, std::min<std::size_t>(best->ai_addrlen, sizeof address));
  freeaddrinfo(found);
  return to_address(address);
}

/// What looks like a number is never looked up: the C library would read "10.1" as 10.0.0.1.
Result<Address> find_host(const std::string& host) {
  if (host.empty()) return fail("the address names no host");
  if (host.front() == '[' && host.back() == ']') return parse_ipv6(host.substr(1, host.size() - 2));
  if (host.find_first_of(":[]") != std::string::npos) return parse_ipv6(host);
  if (host.find_first_not_of("0123456789.") == std::string::npos) return parse_ipv4(host);
  return look_up(host);
}

Result<std::uint16_t> parse_port(std::string_view text) {
  std::uint16_t port = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, port);
  if (error == std::errc{} && stop == end) return port;
  return fail("the port " + in_quotes(text) + " is not a number from 0 to 65535");
}

}  // namespace

Result<Address> resolve(std::string_view host_and_port) {
  if (auto checked = check_characters(host_and_port); !checked) return fail(checked.error());
  const std::size_t colon = host_and_port.rfind(':');
  if (colon == std::string_view::npos || host_and_port.ends_with(']')) {
    return fail(in_quotes(host_and_port) + " has no port; write HOST:PORT");
  }
  const std::string_view host = host_and_port.substr(0, colon);
  if (host.find(':') != std::string_view::npos && !host.starts_with('[')) {
    return fail(in_quotes(host_and_port) + " needs brackets around an IPv6 host, as in [::1]:27960");
  }
  const Result<std::uint16_t> port = parse_port(host_and_port.substr(colon + 1));
  if (!port) return fail(port.error());
  return resolve(host, *port);
}

Result<Address> resolve(std::string_view host, std::uint16_t port) {
  if (auto checked = check_characters(host); !checked) return fail(checked.error());
  Result<Address> address = find_host(std::string(host));
  if (address) address->port = port;
  return address;
}

std::string to_string(const Address& address) {
  if (address.family == Address::Family::local) return "local";
  const bool is_ipv4 = address.family == Address::Family::ipv4;
  std::array<char, INET6_ADDRSTRLEN> digits{};
  const std::string host =
      inet_ntop(is_ipv4 ? AF_INET : AF_INET6, address.host.data(), digits.data(), digits.size());
  return (is_ipv4 ? host : '[' + host + ']') + ':' + std::to_string(address.port);
}

}  // namespace tb
