#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tickback/containers.hpp>
#include <tickback/datagram.hpp>
#include <tickback/export.hpp>
#include <tickback/keys.hpp>
#include <tickback/wall_time.hpp>
#include <vector>

namespace tb {

/// What servers know of whoever registers players: an Ed25519 public key.
struct TB_API IssuerKey {
  std::array<std::uint8_t, 32> bytes{};

  /// From the 64 hexadecimal digits that `hex` gives.
  [[nodiscard]] static Result<IssuerKey> parse(std::string_view hex);
  [[nodiscard]] std::string hex() const;

  friend bool operator==(const IssuerKey&, const IssuerKey&) = default;
};

/// Signs tickets, and nothing else. No game server needs it.
struct TB_API IssuerSecret {
  std::array<std::uint8_t, 32> bytes{};

  [[nodiscard]] static IssuerSecret generate(const Entropy& entropy = system_entropy);
  [[nodiscard]] IssuerKey public_key() const;
};

/// An issuer's word that a key belongs to an account. It is of no use without that key's secret.
struct Ticket {
  Text<64> account;
  PublicKey player;
  WallTime expires;
  IssuerKey issuer;
};

enum class TicketFault : std::uint8_t {
  missing,
  malformed,
  unknown_version,
  untrusted_issuer,
  bad_signature,
  wrong_player,
  expired,
};

/// Fit to tell the player, as in "the ticket has expired".
[[nodiscard]] TB_API std::string_view to_string(TicketFault fault);

/// At most 201 bytes, for `ClientConfig::credentials`. `account` is 1 to 64 bytes with no control character.
[[nodiscard]] TB_API Result<std::vector<std::uint8_t>> issue_ticket(const IssuerSecret& issuer,
                                                                    std::string_view account,
                                                                    const PublicKey& player,
                                                                    WallTime expires);

/// For `ServerConfig::admit`, with the applicant's credentials and key. It needs no network.
[[nodiscard]] TB_API tl::expected<Ticket, TicketFault> check_ticket(Bytes credentials,
                                                                    const PublicKey& player,
                                                                    std::span<const IssuerKey> trusted,
                                                                    WallTime now);

/// What a ticket claims, with nothing checked but its shape. Grant nothing on it.
[[nodiscard]] TB_API tl::expected<Ticket, TicketFault> inspect_ticket(Bytes credentials);

}  // namespace tb
