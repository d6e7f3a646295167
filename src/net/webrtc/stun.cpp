#include "net/webrtc/stun.hpp"

#include <openssl/crypto.h>
#include <openssl/hmac.h>

#include <optional>

#include "net/webrtc/big_endian.hpp"
#include "net/webrtc/crc.hpp"

// The layouts are those of RFC 8489.

namespace tb::webrtc {
namespace {

constexpr std::size_t stun_header_size = 20, attribute_header_size = 4;
constexpr std::uint16_t binding_request = 0x0001, binding_success = 0x0101;
constexpr std::uint32_t magic_cookie = 0x2112A442, fingerprint_mask = 0x5354554E;

enum class Attribute : std::uint16_t {
  username = 0x0006,
  message_integrity = 0x0008,
  xor_mapped_address = 0x0020,
  fingerprint = 0x8028,
};

using Integrity = std::array<std::uint8_t, 20>;

/// A message that is being put together.
class StunMessage {
 public:
  explicit StunMessage(Bytes start) : size_(start.size()) { std::ranges::copy(start, bytes_.begin()); }

  void set_type(std::uint16_t type) { write_u16(bytes_, 0, type); }

  /// Appends an attribute, and returns the room for its value.
  std::span<std::uint8_t> add(Attribute attribute, std::size_t size) {
    write_u16(bytes_, size_, static_cast<std::size_t>(attribute));
    write_u16(bytes_, size_ + 2, size);
    last_attribute_ = size_;
    size_ += attribute_header_size + size;
    write_u16(bytes_, 2, size_ - stun_header_size);
    return std::span(bytes_).subspan(size_ - size, size);
  }

  /// A checksum covers what comes before its attribute, with a length that counts the attribute in.
  [[nodiscard]] Bytes before_last_attribute() const { return bytes().first(last_attribute_); }
  [[nodiscard]] Bytes bytes() const { return Bytes(bytes_).first(size_); }

 private:
  std::array<std::uint8_t, max_datagram_size> bytes_{};
  std::size_t size_, last_attribute_ = 0;
};

Bytes add_integrity(StunMessage& message, const std::string& password) {
  const std::span<std::uint8_t> value = message.add(Attribute::message_integrity, sizeof(Integrity));
  const Bytes covered = message.before_last_attribute();
  HMAC(EVP_sha1(), password.data(), static_cast<int>(password.size()), covered.data(), covered.size(),
       value.data(), nullptr);
  return value;
}

void add_mapped_address(StunMessage& message, const Address& address) {
  const bool is_ipv4 = address.family == Address::Family::ipv4;
  const std::size_t host_size = is_ipv4 ? 4 : 16;
  const std::span<std::uint8_t> value = message.add(Attribute::xor_mapped_address, 4 + host_size);
  write_u16(value, 0, is_ipv4 ? 1 : 2);
  write_u16(value, 2, address.port ^ magic_cookie >> 16);
  // The mask is the header's magic cookie and transaction id.
  for (std::size_t i = 0; i < host_size; ++i) value[4 + i] = address.host[i] ^ message.bytes()[4 + i];
}

struct BindingRequest {
  std::string_view username;
  Bytes before_integrity, integrity;
};

std::optional<BindingRequest> read_request(Bytes bytes) {
  if (bytes.size() < stun_header_size || bytes.size() > max_datagram_size ||
      read_u16(bytes, 0) != binding_request || read_u16(bytes, 2) != bytes.size() - stun_header_size ||
      read_u32(bytes, 4) != magic_cookie)
    return std::nullopt;
  std::string_view username;
  for (std::size_t at = stun_header_size; at + attribute_header_size <= bytes.size();) {
    const auto attribute = static_cast<Attribute>(read_u16(bytes, at));
    const std::size_t size = read_u16(bytes, at + 2);
    if (size > bytes.size() - at - attribute_header_size) break;
    const Bytes value = bytes.subspan(at + attribute_header_size, size);
    if (attribute == Attribute::username) username = {reinterpret_cast<const char*>(value.data()), size};
    if (attribute == Attribute::message_integrity && size == sizeof(Integrity))
      return BindingRequest{username, bytes.first(at), value};
    at += attribute_header_size + padded(size);
  }
  return std::nullopt;
}

}  // namespace

ReceiveResult IceLite::answer(const Address& from, Bytes request, SendQueue& send_queue) const {
  const std::optional<BindingRequest> read = read_request(request);
  if (!read) return ReceiveResult::malformed;
  if (read->username.substr(0, read->username.find(':')) != user) return ReceiveResult::stranger;
  StunMessage signed_part(read->before_integrity);
  if (CRYPTO_memcmp(add_integrity(signed_part, password).data(), read->integrity.data(), sizeof(Integrity)) !=
      0)
    return ReceiveResult::forged;

  StunMessage reply(request.first(stun_header_size));
  reply.set_type(binding_success);
  add_mapped_address(reply, from);
  add_integrity(reply, password);
  const std::span<std::uint8_t> fingerprint = reply.add(Attribute::fingerprint, 4);
  write_u32(fingerprint, 0, crc32<ethernet_polynomial>(reply.before_last_attribute()) ^ fingerprint_mask);
  // The password is public, so a shorter request would let anyone amplify a flood. Browsers send none.
  if (reply.bytes().size() > request.size()) return ReceiveResult::malformed;
  send_queue.send(from, reply.bytes());
  return ReceiveResult::taken;
}

}  // namespace tb::webrtc
