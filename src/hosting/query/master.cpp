#include <algorithm>
#include <map>
#include <tickback/master.hpp>

#include "hosting/access/subject.hpp"
#include "hosting/access/wall_time.hpp"
#include "hosting/query/info_reply.hpp"
#include "hosting/query/limiter.hpp"
#include "hosting/query/relay.hpp"
#include "hosting/query/server_list.hpp"
#include "hosting/query/wire.hpp"

namespace tb {
namespace {

/// A challenge is good in the period that it was made in, and the next.
constexpr Duration challenge_period = 2s;
/// Even an empty list costs a walk through every server.
constexpr std::int64_t least_list_cost = 1000;

Result<> check_master(const MasterConfig& config) {
  if (config.max_servers < 1 || config.max_servers > 65536)
    return fail("max_servers: it must be from 1 to 65,536");
  if (config.max_per_address < 1) return fail("max_per_address: it must be at least 1");
  if (config.lifetime < 1s || config.lifetime > 24h) return fail("lifetime: it must be from 1 s to 24 h");
  if (config.max_relayed < 0) return fail("max_relayed: it must not be negative");
  return query::check_limit(config.bytes_per_address, "bytes_per_address")
      .and_then([&] { return query::check_limit(config.bytes_in_all, "bytes_in_all"); })
      .and_then([&] { return query::check_limit(config.relayed_bytes, "relayed_bytes"); });
}

}  // namespace

struct Master::Impl {
  struct ListedServer {
    Address address;  ///< With the address of this machine that it sends to, which its NAT is open to.
    query::Reply info;
    Time expires;

    [[nodiscard]] bool suits(const query::ListRequest& request) const {
      const ServerFacts& facts = info.facts;
      return info.game == request.game && (facts.clients > 0 || request.empty) &&
             (!facts.is_full() || request.full) &&
             (!request.game_type || (facts.game_type.empty() ? "0" : facts.game_type) == *request.game_type);
    }
  };

  Impl(const Filters& lists, const MasterConfig& given)
      : filters(lists),
        config(given),
        hash(given.entropy),
        limiter(given.bytes_per_address, given.bytes_in_all, given.entropy) {}

  /// Worked out again for the answer, so forged heartbeats have no table to fill.
  [[nodiscard]] std::string challenge_for(const Address& server, Time time) const {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    const std::uint64_t bits = hash(server, time.time_since_epoch() / challenge_period);
    std::string challenge;
    for (int shift = 0; shift < 64; shift += 6) challenge += digits[bits >> shift & 63];
    return challenge;
  }

  /// The challenge is shorter than the heartbeat, so it needs no rate limit.
  void take_heartbeat(Time now, const Address& from, std::string_view message) {
    const std::vector<std::string_view> words = query::request_words(message);
    if (words.size() != 2 || words[0] != "heartbeat" || words[1] != "DarkPlaces") {
      ++stats.dropped_malformed;
    } else if (outbox.crowded()) {
      ++stats.dropped_busy;
    } else {
      ++stats.heartbeats;
      outbox.post(from, "getinfo " + challenge_for(from, now));
    }
  }

  void take_info(Time now, const Address& from, std::string_view message) {
    std::optional<query::Reply> reply = query::read_reply(message);
    if (!reply || reply->facts.max_clients == 0 || !query::check_game(reply->game) ||
        !query::is_unicast(from)) {
      ++stats.dropped_malformed;
    } else if (reply->challenge != challenge_for(from, now) &&
               reply->challenge != challenge_for(from, now - challenge_period)) {
      ++stats.dropped_forged;
    } else if (!servers.contains(from) && !has_room_for(from)) {
      ++stats.refused_full;
    } else {
      reply->facts.extra = {};
      const ListedServer listed{from, std::move(*reply), now + config.lifetime};
      if (servers.insert_or_assign(from, listed).second) ++stats.registrations;
    }
  }

  [[nodiscard]] bool has_room_for(const Address& server) const {
    if (std::ssize(servers) >= config.max_servers) return false;
    if (is_loopback(server)) return true;
    const AddressRange prefix = access::source_prefix_of(server);
    int count = 0;
    for (auto next = servers.lower_bound({prefix.family, prefix.host});
         next != servers.end() && access::source_prefix_of(next->first) == prefix; ++next) {
      ++count;
    }
    return count < config.max_per_address;
  }

  void send_list(Time now, const Address& to, std::string_view message) {
    if (outbox.crowded() || !limiter.allows(now, to)) {
      ++stats.dropped_busy;
      return;
    }
    const std::optional<query::ListRequest> request = query::read_list_request(query::request_words(message));
    if (!request) {
      ++stats.dropped_malformed;
      return;
    }
    std::vector<Address> chosen;
    for (const auto& [address, server] : servers) {
      const bool family_wanted = address.family == Address::Family::ipv4 ? request->ipv4 : request->ipv6;
      const bool reachable = !is_loopback(address) || is_loopback(to);
      if (family_wanted && reachable && server.suits(*request)) chosen.push_back(address);
    }
    std::int64_t bytes = 0;
    for (const std::string& page : query::write_pages(request->extended, chosen)) {
      outbox.post(to, page);
      bytes += std::ssize(query::marker) + std::ssize(page);
    }
    limiter.spend(now, to, std::max(bytes, least_list_cost));
    ++stats.lists_sent;
  }

  /// Counts a datagram that the filters refuse.
  [[nodiscard]] bool accepts(FilterSide side, const Address& from) {
    if (filters.of(side).accepts(from, wall_time)) return true;
    ++(side == FilterSide::servers ? stats.filtered_servers : stats.filtered_clients);
    return false;
  }

  void take_relayed(Time now, const Address& from, const nat::Relayed& relayed) {
    const std::optional<FilterSide> side = relay.side_of(from, relayed);
    if (!side) {
      ++stats.dropped_forged;
    } else if (accepts(*side, from)) {
      relay.forward(now, *side, relayed);
    }
  }

  void take_signal(Time now, const Address& from, nat::Signal signal) {
    const auto found = servers.find(signal.address);
    const bool can_be_reached = found != servers.end() && found->second.info.introduction_token &&
                                is_loopback(found->first) == is_loopback(from) && query::is_unicast(from);
    if (!can_be_reached) {
      ++stats.dropped_malformed;
    } else if (outbox.crowded()) {
      ++stats.dropped_busy;
    } else if (signal.kind == nat::Signal::Kind::request) {
      signal.address = found->second.address;
      relay.introduce(now, from, signal, *found->second.info.introduction_token);
    } else if (signal.kind == nat::Signal::Kind::info_request) {
      send_info(now, from, signal.secret, found->second.info);
    }
  }

  void send_info(Time now, const Address& to, std::uint64_t nonce, const query::Reply& info) {
    if (!limiter.allows(now, to)) {
      ++stats.dropped_busy;
      return;
    }
    const std::string reply =
        query::write_reply({query::Detail::info, std::to_string(nonce), info.game, info.facts});
    outbox.post(to, reply);
    limiter.spend(now, to, std::ssize(query::marker) + std::ssize(reply));
  }

  const Filters& filters;
  MasterConfig config;
  query::AddressHash hash;
  query::Limiter limiter;
  std::map<Address, ListedServer, AddressOrder> servers;
  query::Outbox outbox;
  WallTime wall_time{};
  access::WallClockWatch wall_clock;
  Time sweep_at = Time::min();
  Stats stats;
  query::Relay relay{config, outbox, stats};
};

Result<Master> Master::create(const Filters& filters, const MasterConfig& config) {
  if (const Result<> checked = check_master(config); !checked) return fail(checked.error());
  return Master(std::make_unique<Impl>(filters, config));
}

Master::Master(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Master::Master(Master&& other) noexcept = default;
Master& Master::operator=(Master&& other) noexcept = default;
Master::~Master() = default;

void Master::receive(Time now, const Address& from, Bytes datagram) {
  if (const std::optional<nat::Relayed> relayed = nat::Relayed::read(datagram))
    return impl_->take_relayed(now, from, *relayed);
  const std::string_view message = query::message_in(datagram).value_or("");
  const bool is_heartbeat = message.starts_with("heartbeat");
  const bool is_info = message.starts_with("infoResponse");
  if (!impl_->accepts(is_heartbeat || is_info ? FilterSide::servers : FilterSide::clients, from)) return;
  if (const std::optional<nat::Signal> signal = nat::Signal::read(datagram)) {
    impl_->take_signal(now, from, *signal);
  } else if (message.empty() || datagram.size() > max_datagram_size) {
    ++impl_->stats.dropped_malformed;
  } else if (is_heartbeat) {
    impl_->take_heartbeat(now, from, message);
  } else if (is_info) {
    impl_->take_info(now, from, message);
  } else {
    impl_->send_list(now, from, message);
  }
}

void Master::update(Time now, WallTime wall_time) {
  impl_->wall_time = wall_time;
  if (impl_->wall_clock.jump(now, wall_time)) ++impl_->stats.clock_jumps;
  if (now < impl_->sweep_at) return;
  impl_->sweep_at = now + 1s;
  impl_->relay.sweep(now);
  impl_->stats.expired +=
      std::erase_if(impl_->servers, [&](const auto& entry) { return entry.second.expires <= now; });
  std::erase_if(impl_->servers,
                [&](const auto& entry) { return !impl_->filters.servers.accepts(entry.first, wall_time); });
}

std::span<const Datagram> Master::drain() { return impl_->outbox.drain(); }
std::size_t Master::server_count() const { return impl_->servers.size(); }
int Master::relayed_count() const { return impl_->relay.relayed_count(); }
const Master::Stats& Master::stats() const { return impl_->stats; }

}  // namespace tb
