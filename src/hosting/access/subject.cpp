#include "hosting/access/subject.hpp"

#include <algorithm>
#include <tickback/udp.hpp>

#include "base/ascii.hpp"
#include "base/decimal.hpp"
#include "hosting/access/text.hpp"
#include "hosting/console/text.hpp"

namespace tb {
namespace {

constexpr std::string_view other_addresses = "other-addresses";
constexpr std::string_view other_keys = "other-keys";

int bits_in(Address::Family family) { return family == Address::Family::ipv4 ? 32 : 128; }

/// Never a name, since `resolve` would wait to look that up.
std::optional<Address> numeric_host(std::string_view text) {
  const bool numeric = text.find(':') != std::string_view::npos ||
                       text.find_first_not_of("0123456789.") == std::string_view::npos;
  if (!numeric) return std::nullopt;
  const Result<Address> address = resolve(text, 0);
  return address ? std::optional(*address) : std::nullopt;
}

Result<FilterSubject> parse_range(std::string_view text) {
  std::string_view size = text;
  const std::string_view host = access::take_until(size, '/');
  const std::optional<Address> address = numeric_host(host);
  if (!address) {
    return fail(console::quote_input(text) +
                " is not an address without a port, a range such as 192.0.2.0/24, a key of 64 hexadecimal "
                "digits, other-addresses or other-keys");
  }
  const int most = bits_in(address->family);
  if (host == text) return access::range_around(*address, most);

  // Sockets report ::ffff:192.0.2.7 as IPv4, so a range in that form is kept as IPv4 too.
  const int mapped = most == 32 && host.find(':') != std::string_view::npos ? 96 : 0;
  const int bits = parse_decimal<int>(size).value_or(-1);
  if (bits < mapped || bits > mapped + most) {
    return fail(console::quote_input(text) + " needs a number from " + std::to_string(mapped) + " to " +
                std::to_string(mapped + most) + " after the slash");
  }
  const AddressRange range = access::range_around(*address, bits - mapped);
  if (range.host != address->host) {
    return fail(console::quote_input(text) + " does not start its range; write " +
                to_string(FilterSubject{range}) + ", or the address alone");
  }
  return range;
}

}  // namespace

AddressRange access::range_around(const Address& address, int bits) {
  AddressRange range{address.family, address.host, bits};
  for (std::uint8_t& byte : range.host) {
    byte &= static_cast<std::uint8_t>(0xFF00 >> std::clamp(bits, 0, 8));
    bits -= 8;
  }
  return range;
}

bool access::well_formed(const AddressRange& range) {
  return range.family != Address::Family::local && range.bits >= 0 && range.bits <= bits_in(range.family) &&
         range == range_around({range.family, range.host}, range.bits);
}

bool access::SubjectOrder::operator()(const FilterSubject& a, const FilterSubject& b) const {
  if (a.index() != b.index()) return a.index() < b.index();
  if (const auto* range = std::get_if<AddressRange>(&a)) return *range < std::get<AddressRange>(b);
  if (const auto* key = std::get_if<PublicKey>(&a)) return key->bytes < std::get<PublicKey>(b).bytes;
  return std::get<OtherPeers>(a) < std::get<OtherPeers>(b);
}

AddressRange access::source_prefix_of(const Address& address) {
  return access::range_around(address, std::min(bits_in(address.family), 64));
}

Result<FilterSubject> parse_filter_subject(std::string_view text) {
  if (lower_case(text) == other_addresses) return OtherPeers::addresses;
  if (lower_case(text) == other_keys) return OtherPeers::keys;
  if (const Result<PublicKey> key = PublicKey::parse(text)) return *key;
  return parse_range(text);
}

std::string to_string(const FilterSubject& subject) {
  if (const auto* key = std::get_if<PublicKey>(&subject)) return key->hex();
  if (const auto* others = std::get_if<OtherPeers>(&subject)) {
    return std::string(*others == OtherPeers::addresses ? other_addresses : other_keys);
  }
  const auto& range = std::get<AddressRange>(subject);
  const std::string text = access::host_text({range.family, range.host});
  return range.bits == bits_in(range.family) ? text : text + '/' + std::to_string(range.bits);
}

}  // namespace tb
