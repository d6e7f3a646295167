#include "hosting/query/responder.hpp"

#include <algorithm>

#include "hosting/query/info_reply.hpp"
#include "hosting/query/limiter.hpp"
#include "hosting/query/wire.hpp"

namespace tb::query {
namespace {

constexpr Duration least_heartbeat_gap = 1s;
constexpr Duration first_heartbeat_retry = 2s;
constexpr int replies_per_heartbeat = 8;

Result<> check_responder(const ResponderConfig& config) {
  if (!config.facts) return fail("facts: a responder needs a function that gives them");
  if (Result<> checked = check_masters(config.masters); !checked) return checked;
  if (config.heartbeat_period < 1s || config.heartbeat_period > 10min) {
    return fail("heartbeat_period: it must be from 1 s to 10 min");
  }
  return check_game(config.game)
      .and_then([&] { return check_limit(config.replies_per_address, "replies_per_address"); })
      .and_then([&] { return check_limit(config.replies_in_all, "replies_in_all"); });
}

}  // namespace

Result<> check_masters(std::span<const Address> masters) {
  if (masters.size() > max_masters) return fail("masters: at most 16 are allowed");
  for (const Address& master : masters) {
    if (!is_unicast(master)) return fail("masters: none can be at " + to_string(master));
  }
  return {};
}

struct Responder::Impl {
  /// Where a server stands with one master.
  struct Registration {
    Address master;
    Time sent_at = Time::min();
    Duration gap{};  ///< From `sent_at` to the next heartbeat.
    Duration retry = first_heartbeat_retry;
    bool news = true;
    /// Replies outside the rate limits. Each heartbeat renews them, so that someone who forges the master's
    /// address must beat its challenge, and not merely keep a bucket empty.
    int reserved = 0;
  };

  Impl(Endpoint& inner, ResponderConfig given)
      : server(inner),
        config(std::move(given)),
        limiter(config.replies_per_address, config.replies_in_all, config.entropy) {
    set_masters(config.masters);
  }

  void set_masters(std::span<const Address> masters) {
    std::erase_if(registrations, [&](const Registration& registration) {
      return std::ranges::find(masters, registration.master) == masters.end();
    });
    for (const Address& master : masters) {
      if (registration_with(master) == nullptr) registrations.push_back({master});
    }
  }

  Registration* registration_with(const Address& master) {
    const auto found = std::ranges::find(registrations, master, &Registration::master);
    return found == registrations.end() ? nullptr : &*found;
  }

  void answer(Time now, const Address& from, std::string_view message) {
    Registration* registration = registration_with(from);
    const bool reserved = registration != nullptr && registration->reserved > 0;
    if (!reserved && (outbox.crowded() || !limiter.allows(now, from))) {
      ++stats.dropped_busy;
      return;
    }
    const std::vector<std::string_view> words = request_words(message);
    const std::string_view challenge = words.size() > 1 ? words[1] : "";
    if (words.empty() || (words[0] != "getinfo" && words[0] != "getstatus") || !is_challenge(challenge)) {
      ++stats.dropped_malformed;
      return;
    }
    if (reserved) {
      --registration->reserved;
    } else {
      limiter.spend(now, from, 1);
    }
    if (registration != nullptr) {
      ++stats.challenges;
      registration->gap = config.heartbeat_period;
      registration->retry = first_heartbeat_retry;
    }
    const Detail detail = words[0] == "getinfo" ? Detail::info : Detail::status;
    ServerFacts facts = config.facts();
    // dpmaster does not read `bots`, and would hide the server as full, so a master is told of one bot fewer.
    if (registration != nullptr && facts.clients == facts.max_clients && facts.bots > 0 &&
        facts.clients > 1) {
      --facts.clients;
      --facts.bots;
    }
    outbox.post(from, write_reply({detail, std::string(challenge), config.game, std::move(facts),
                                   registration != nullptr ? config.introduction_token : std::nullopt}));
    ++stats.answered;
  }

  void send_heartbeat(Time now, Registration& registration) {
    outbox.post(registration.master, "heartbeat DarkPlaces\n");  // The protocol's name, whatever the game.
    ++stats.heartbeats;
    registration.sent_at = now;
    registration.gap = std::min(registration.retry, config.heartbeat_period);
    registration.retry = 2 * registration.gap;
    registration.news = false;
    registration.reserved = replies_per_heartbeat;
  }

  Endpoint& server;
  ResponderConfig config;
  Limiter limiter;
  std::vector<Registration> registrations;
  Outbox outbox;
  Stats stats;
};

Result<Responder> Responder::create(Endpoint& server, ResponderConfig config) {
  if (const Result<> checked = check_responder(config); !checked) return fail(checked.error());
  return Responder(std::make_unique<Impl>(server, std::move(config)));
}

Responder::Responder(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Responder::Responder(Responder&& other) noexcept = default;
Responder& Responder::operator=(Responder&& other) noexcept = default;
Responder::~Responder() = default;

void Responder::receive(Time now, const Address& from, Bytes datagram) {
  if (const std::optional<std::string_view> message = message_in(datagram)) {
    impl_->answer(now, from, *message);
  } else {
    impl_->server.receive(now, from, datagram);
  }
}

void Responder::update(Time now) {
  for (Impl::Registration& registration : impl_->registrations) {
    const Duration gap = registration.news ? least_heartbeat_gap : registration.gap;
    if (now >= registration.sent_at + gap) impl_->send_heartbeat(now, registration);
  }
}

void Responder::announce() {
  for (Impl::Registration& registration : impl_->registrations) registration.news = true;
}

void Responder::set_masters(std::span<const Address> masters) { impl_->set_masters(masters); }

std::span<const Datagram> Responder::drain() {
  // Most ticks have no reply to add, and then nothing is copied.
  if (impl_->outbox.empty()) return impl_->server.drain();
  impl_->outbox.post(impl_->server.drain());
  return impl_->outbox.drain();
}

const Responder::Stats& Responder::stats() const { return impl_->stats; }

}  // namespace tb::query
