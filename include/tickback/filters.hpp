#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tickback/datagram.hpp>
#include <tickback/export.hpp>
#include <tickback/keys.hpp>
#include <tickback/result.hpp>
#include <variant>
#include <vector>

namespace tb {

/// A date and time, for what must outlast a run: the end of a ban or of a ticket.
using WallTime = std::chrono::sys_seconds;

[[nodiscard]] TB_API WallTime wall_now();
/// As in 2031-05-17T09:30:00Z.
[[nodiscard]] TB_API std::string to_string(WallTime time);
/// Reads that form, or a date alone, which means its first second in UTC.
[[nodiscard]] TB_API Result<WallTime> parse_wall_time(std::string_view text);
/// Also reads a span from `now`: 90s, 30m, 12h, 7d or 2w. Fails for a time that has passed.
[[nodiscard]] TB_API Result<WallTime> parse_expiry(std::string_view text, WallTime now);

/// The addresses that share their first `bits` bits with `host`, whose other bits are zero.
struct TB_API AddressRange {
  Address::Family family = Address::Family::ipv4;
  std::array<std::uint8_t, 16> host{};
  int bits = 32;

  /// What one customer of a provider holds: an IPv4 address, or an IPv6 /64.
  [[nodiscard]] static AddressRange household_of(const Address& address);

  friend auto operator<=>(const AddressRange&, const AddressRange&) = default;
};

/// Whom no other rule names. Rejecting these turns a filter into a list of the only ones accepted.
enum class Others : std::uint8_t { addresses, keys };

/// Whom a rule is about.
using Subject = std::variant<AddressRange, PublicKey, Others>;

/// Reads 192.0.2.7, 192.0.2.0/24, 2001:db8::/32, a key in hexadecimal, other-addresses or other-keys.
[[nodiscard]] TB_API Result<Subject> parse_subject(std::string_view text);
[[nodiscard]] TB_API std::string to_string(const Subject& subject);

struct FilterRule {
  enum class Action : std::uint8_t { accept, reject };
  static constexpr std::size_t max_note_size = 200;

  Action action = Action::reject;
  Subject subject;
  std::optional<WallTime> until = std::nullopt;  ///< From then on it is ignored.
  std::string note = {};                         ///< Kept as one line, and cut if it is too long.

  [[nodiscard]] bool expired(WallTime now) const { return until && *until <= now; }
};

/// As in `reject 192.0.2.0/24 until 2031-05-17T09:30:00Z # flooding`.
[[nodiscard]] TB_API std::string to_string(const FilterRule& rule);

/// An accept list and a reject list in one. Of the rules in force that cover an address or a key, the
/// narrowest decides, and without one the answer is to accept. Addresses and keys are judged apart, so a peer
/// must pass on both. A peer in this process has no address to reject.
class TB_API Filter {
 public:
  static constexpr std::size_t max_rules = 100'000;

  /// Each replaces any earlier rule for the same subject. It takes time in proportion to all the rules, so
  /// add many in one call. On failure nothing changes.
  [[nodiscard]] Result<> add(std::span<const FilterRule> rules);
  [[nodiscard]] Result<> add(const FilterRule& rule) { return add({&rule, 1}); }
  /// False if no rule has just that subject.
  bool remove(const Subject& subject);
  /// In order of subject, with those that have expired.
  [[nodiscard]] std::span<const FilterRule> rules() const { return rules_; }

  /// The rule that decides, or null. It lasts until the filter changes. A binary search; nothing is
  /// allocated.
  [[nodiscard]] const FilterRule* match(const Address& address, WallTime now) const;
  [[nodiscard]] const FilterRule* match(const PublicKey& key, WallTime now) const;
  [[nodiscard]] bool accepts(const Address& address, WallTime now) const;
  [[nodiscard]] bool accepts(const PublicKey& key, WallTime now) const;

 private:
  using Point = std::array<std::uint64_t, 3>;
  struct Span {
    Point first, last;
    std::size_t enclosing;  ///< The index of the next wider range around this one, if there is one.
  };

  [[nodiscard]] const FilterRule* for_others(Others others, WallTime now) const;
  void index_ranges();

  std::vector<FilterRule> rules_;
  std::vector<Span> spans_;  ///< One for each of the rules about ranges, which come first.
};

/// Who sent a packet. To a game server, masters are servers; to a master, whoever asks for a list is a
/// client.
enum class Side : std::uint8_t { clients, servers };

struct TB_API Filters {
  Filter clients, servers;

  [[nodiscard]] Filter& of(Side side) { return side == Side::clients ? clients : servers; }
  [[nodiscard]] const Filter& of(Side side) const { return side == Side::clients ? clients : servers; }

  /// Reads the format of docs/access.md. Messages call the text `name`.
  [[nodiscard]] static Result<Filters> parse(std::string_view text, std::string_view name);
};

/// Drops datagrams from rejected addresses before `inner` sees them. Keys are known only after a handshake:
/// judge those in `ServerConfig::admit` and `ClientConfig::trusts`.
class TB_API FilteredEndpoint final : public Endpoint {
 public:
  /// Senders are on the side `peers`, but queries from `masters` are from servers. `inner` and `filters` must
  /// outlive this, and a change to `filters` holds from the next datagram.
  FilteredEndpoint(Endpoint& inner, const Filters& filters, Side peers, std::vector<Address> masters = {});

  /// Rules expire by this time, so set it about once a second.
  void set_wall_time(WallTime now) { wall_time_ = now; }
  [[nodiscard]] std::uint64_t dropped(Side from) const { return dropped_[static_cast<std::size_t>(from)]; }

  void receive(Time now, const Address& from, Bytes datagram) override;
  [[nodiscard]] std::span<const Datagram> drain() override { return inner_->drain(); }

 private:
  Endpoint* inner_;
  const Filters* filters_;
  Side peers_;
  std::vector<Address> masters_;
  WallTime wall_time_{};
  std::array<std::uint64_t, 2> dropped_{};
};

}  // namespace tb
