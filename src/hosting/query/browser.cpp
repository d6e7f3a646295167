#include <algorithm>
#include <deque>
#include <map>
#include <tickback/query.hpp>

#include "hosting/access/text.hpp"
#include "hosting/query/info_reply.hpp"
#include "hosting/query/list_check.hpp"
#include "hosting/query/server_list.hpp"
#include "hosting/query/wire.hpp"
#include "net/channel/wire.hpp"
#include "net/udp/address_race.hpp"
#include "net/udp/nat_wire.hpp"

namespace tb {
namespace {

/// More would queue on a home line, and that would show in the pings.
constexpr std::size_t max_open_questions = 64;
/// The end of a list can overtake its other pages, and old masters end every page.
constexpr Duration wait_for_stragglers = 250ms;
/// A list may be asked for this many times more than `BrowserConfig::tries`, to compare its copies.
constexpr int extra_copies = 2;

/// A socket marks a datagram that it has cut by giving one byte more than its limit.
bool may_be_cut(Bytes datagram) {
  return datagram.size() == UdpSocket::default_size_limit + 1 || datagram.size() > query::max_reply_size;
}

}  // namespace

struct ServerBrowser::Impl {
  /// A server that is being asked.
  struct PendingQuery {
    struct Attempt {
      std::string challenge;  ///< Each has its own, so that a late answer still gives the right ping.
      Time sent_at;
    };

    std::size_t entry;
    query::Detail detail;
    udp::AddressRace addresses;
    std::optional<Address> master = std::nullopt;  ///< The one that listed it.
    std::vector<Attempt> tries = {};
    std::optional<Attempt> asked_master = std::nullopt;
    int timeouts = 0;
    bool has_ended = false;
  };

  /// A list that is being fetched.
  struct Fetch {
    udp::AddressRace addresses;
    Time due = Time::min();
    query::ListCheck check = {};
    bool is_cut = false;  ///< Servers were left out that asking again would not bring.
  };

  explicit Impl(BrowserConfig given) : config(std::move(given)) {}

  [[nodiscard]] bool may_ask(const Address& address) const {
    return query::is_unicast(address) &&
           (config.servers == nullptr || config.servers->accepts(address, wall_time));
  }

  /// False once it is certain that none of them may be asked.
  [[nodiscard]] bool may_ask_any(const udp::AddressRace& addresses) const {
    return !addresses.has_started_all() ||
           std::ranges::any_of(addresses.started(), [&](const Address& one) { return may_ask(one); });
  }

  void post(std::span<const Address> addresses, const std::string& message) {
    for (const Address& address : addresses) {
      if (may_ask(address)) outbox.post(address, message);
    }
  }

  /// Empty when there is no room for another.
  std::optional<std::size_t> entry_for(const Address& address) {
    if (const auto found = places.find(address); found != places.end()) return found->second;
    if (entries.size() >= config.max_servers) return std::nullopt;
    entries.push_back({.address = address, .state = State::silent});
    return places[address] = entries.size() - 1;
  }

  void take_page(Time now, std::size_t listing, const query::Page& page) {
    Fetch& fetch = fetches[listing];
    fetch.is_cut = fetch.is_cut || page.cut;
    for (const Address& server : page.servers) {
      // A master elsewhere must not aim this machine at its own services.
      if (!may_ask(server) || (is_loopback(server) && !is_loopback(listings[listing].master))) continue;
      const std::optional<std::size_t> entry = entry_for(server);
      fetch.is_cut = fetch.is_cut || !entry;
      if (!entry || !fetch.check.add(*entry)) continue;
      if (!config.ask_listed || entries[*entry].state == State::waiting) continue;
      entries[*entry].state = State::waiting;
      queued.push_back({*entry, query::Detail::info, udp::AddressRace({server}), listings[listing].master});
    }
    if (page.last && !fetch.check.has_end()) {
      fetch.check.mark_end();
      fetch.due = now + wait_for_stragglers;
    }
  }

  void take_reply(Time now, const Address& from, std::string_view message) {
    const auto question =
        std::ranges::find_if(open, [&](const PendingQuery& one) { return one.addresses.has_started(from); });
    if (question == open.end()) return;
    std::optional<query::Reply> reply = query::read_reply(message);
    if (!reply || reply->detail != question->detail) return;
    const auto tried =
        std::ranges::find(question->tries, reply->challenge, &PendingQuery::Attempt::challenge);
    if (tried == question->tries.end()) return;
    // The entry takes whichever of the server's addresses answered.
    places.erase(entries[question->entry].address);
    places[from] = question->entry;
    entries[question->entry] = {from, State::answered, now - tried->sent_at, std::move(reply->game),
                                std::move(reply->facts)};
    open.erase(question);
  }

  /// The server still has its other tries, since its own answer is the better one.
  void take_masters_reply(Time now, const Address& from, std::string_view message) {
    if (std::ranges::find(listings, from, &Listing::master) == listings.end()) return;
    std::optional<query::Reply> reply = query::read_reply(message);
    const auto question = std::ranges::find_if(open, [&](const PendingQuery& one) {
      return reply && one.master == from && one.asked_master &&
             one.asked_master->challenge == reply->challenge;
    });
    if (question == open.end()) return;
    Entry& entry = entries[question->entry];
    entry = {entry.address,          State::answered,         now - question->asked_master->sent_at,
             std::move(reply->game), std::move(reply->facts), from};
  }

  void ask_master(Time now, PendingQuery& question) {
    const auto nonce = random_id<std::uint64_t>(config.entropy);
    question.asked_master = {std::to_string(nonce), now};
    const nat::Signal request{nat::Signal::Kind::info_request, nonce, {}, entries[question.entry].address};
    outbox.post(request.to(*question.master));
  }

  void pursue(Time now, Listing& listing, Fetch& fetch) {
    if (listing.state != State::waiting) return;
    udp::AddressRace& addresses = fetch.addresses;
    const bool is_new_address = addresses.start_next(now);
    if (!is_new_address) {
      if (!addresses.has_started_all() || now < fetch.due) return;
      listing.state = close_copy(fetch);
    }
    if (listing.state == State::waiting && !may_ask_any(addresses)) listing.state = State::silent;
    if (listing.state != State::waiting) return;
    post(is_new_address ? addresses.started().last(1) : addresses.started(),
         "getserversExt " + config.game.name + ' ' + std::to_string(config.game.protocol) + " empty full");
    fetch.due = now + config.timeout;
  }

  /// `waiting` if the list is to be asked for again.
  [[nodiscard]] State close_copy(Fetch& fetch) const {
    query::ListCheck& check = fetch.check;
    if (check.close_copy()) return fetch.is_cut ? State::silent : State::answered;
    const bool gives_up =
        check.copies_without_end() == config.tries || check.copies() == config.tries + extra_copies;
    return gives_up ? State::silent : State::waiting;
  }

  void pursue(Time now, PendingQuery& question) {
    udp::AddressRace& addresses = question.addresses;
    const bool is_new_address = addresses.start_next(now);
    if (!is_new_address) {
      if (!addresses.has_started_all() || now < question.tries.back().sent_at + config.timeout) return;
      ++question.timeouts;
    }
    if (question.timeouts == config.tries || !may_ask_any(addresses)) {
      question.has_ended = true;
      if (entries[question.entry].state == State::waiting) entries[question.entry].state = State::silent;
      return;
    }
    if (question.master && question.timeouts > 0 && entries[question.entry].state == State::waiting)
      ask_master(now, question);
    std::array<std::uint8_t, 6> nonce{};
    config.entropy(nonce);
    question.tries.push_back({access::to_hex(nonce), now});
    post(is_new_address ? addresses.started().last(1) : addresses.started(),
         (question.detail == query::Detail::info ? "getinfo " : "getstatus ") +
             question.tries.back().challenge);
  }

  BrowserConfig config;
  std::vector<Entry> entries;
  std::map<Address, std::size_t, AddressOrder> places;
  std::deque<PendingQuery> queued;
  std::vector<PendingQuery> open;
  std::vector<Listing> listings;
  std::vector<Fetch> fetches;  ///< One for each of `listings`.
  query::Outbox outbox;
  WallTime wall_time{};
};

Result<ServerBrowser> ServerBrowser::create(BrowserConfig config) {
  if (const Result<> checked = query::check_game(config.game); !checked) return fail(checked.error());
  if (config.timeout < 10ms || config.timeout > 60s) return fail("timeout: it must be from 10 ms to 60 s");
  if (config.tries < 1 || config.tries > 10) return fail("tries: it must be from 1 to 10");
  return ServerBrowser(std::make_unique<Impl>(std::move(config)));
}

ServerBrowser::ServerBrowser(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
ServerBrowser::ServerBrowser(ServerBrowser&& other) noexcept = default;
ServerBrowser& ServerBrowser::operator=(ServerBrowser&& other) noexcept = default;
ServerBrowser::~ServerBrowser() = default;

void ServerBrowser::list(const Address& master) { list(std::span(&master, 1)); }
void ServerBrowser::inspect(const Address& server) { inspect(std::span(&server, 1)); }

void ServerBrowser::list(std::span<const Address> master) {
  if (master.empty()) return;
  // They are copied first, since the span may point into a listing.
  udp::AddressRace addresses({master.begin(), master.end()});
  const Listing fresh{master.front()};
  std::vector<Listing>& listings = impl_->listings;
  const auto place = static_cast<std::size_t>(
      std::ranges::find_first_of(listings, master, {}, &Listing::master) - listings.begin());
  listings.resize(std::max(listings.size(), place + 1));
  impl_->fetches.resize(listings.size());
  listings[place] = fresh;
  impl_->fetches[place] = {std::move(addresses)};
}

void ServerBrowser::inspect(std::span<const Address> server) {
  if (server.empty()) return;
  const auto known =
      std::ranges::find_if(server, [&](const Address& one) { return impl_->places.contains(one); });
  const std::optional<std::size_t> entry = impl_->entry_for(known != server.end() ? *known : server.front());
  if (!entry) return;
  const auto same_server = [&](const Impl::PendingQuery& question) { return question.entry == *entry; };
  const auto asked = std::ranges::find_if(impl_->open, same_server);
  if (asked != impl_->open.end() && asked->detail == query::Detail::status) return;
  std::erase_if(impl_->open, same_server);
  std::erase_if(impl_->queued, same_server);
  impl_->entries[*entry].state = State::waiting;
  // It goes first, since someone is looking at this one.
  impl_->queued.push_front({*entry, query::Detail::status, udp::AddressRace({server.begin(), server.end()})});
}

void ServerBrowser::clear() { *impl_ = Impl(std::move(impl_->config)); }

void ServerBrowser::receive(Time now, const Address& from, Bytes datagram) {
  const std::optional<std::string_view> message = query::message_in(datagram);
  if (!message) return;
  std::optional<query::Page> page = query::read_page(*message);
  if (!page) {
    impl_->take_masters_reply(now, from, *message);
    return impl_->take_reply(now, from, *message);
  }
  page->cut = page->cut || (!page->last && may_be_cut(datagram));
  for (std::size_t i = 0; i < impl_->listings.size(); ++i) {
    Listing& listing = impl_->listings[i];
    if (listing.state != State::waiting || !impl_->fetches[i].addresses.accept_answer(from)) continue;
    listing.master = from;
    impl_->take_page(now, i, *page);
  }
}

void ServerBrowser::update(Time now, WallTime wall_time) {
  Impl& self = *impl_;
  self.wall_time = wall_time;
  for (std::size_t i = 0; i < self.listings.size(); ++i) self.pursue(now, self.listings[i], self.fetches[i]);
  for (; !self.queued.empty() && self.open.size() < max_open_questions; self.queued.pop_front()) {
    self.open.push_back(std::move(self.queued.front()));
  }
  for (Impl::PendingQuery& question : self.open) self.pursue(now, question);
  std::erase_if(self.open, [](const Impl::PendingQuery& one) { return one.has_ended; });
}

std::span<const Datagram> ServerBrowser::drain() { return impl_->outbox.drain(); }
std::span<const ServerBrowser::Entry> ServerBrowser::servers() const { return impl_->entries; }
std::span<const ServerBrowser::Listing> ServerBrowser::masters() const { return impl_->listings; }

bool ServerBrowser::busy() const {
  return !impl_->open.empty() || !impl_->queued.empty() ||
         std::ranges::count(impl_->listings, State::waiting, &Listing::state) > 0;
}

}  // namespace tb
