#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <tickback/query.hpp>

#include "access/text.hpp"
#include "query/facts.hpp"
#include "query/server_list.hpp"
#include "query/wire.hpp"

namespace tb {
namespace {

/// More would queue on a home line, and that would show in the pings.
constexpr std::size_t max_open_questions = 64;
/// The end of a list can overtake its other pages, and old masters end every page.
constexpr Duration wait_for_stragglers = 250ms;

}  // namespace

struct ServerBrowser::Impl {
  /// A server that is being asked.
  struct Question {
    struct Try {
      std::string challenge;  ///< Each has its own, so that a late answer still gives the right ping.
      Time sent_at;
    };

    std::size_t entry;
    query::Detail detail;
    std::vector<Try> tries = {};
  };

  /// A list that is being fetched.
  struct Fetch {
    int tries = 0;
    Time due = Time::min();
    bool ended = false;
    std::set<std::size_t> entries;  ///< Listed so far, so that a repeated page asks nobody twice.
  };

  explicit Impl(BrowserConfig given) : config(std::move(given)) {}

  [[nodiscard]] bool may_ask(const Address& address) const {
    return query::is_unicast(address) &&
           (config.servers == nullptr || config.servers->accepts(address, wall_time));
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
    for (const Address& server : page.servers) {
      // A master elsewhere must not aim this machine at its own services.
      if (!may_ask(server) || (query::is_loopback(server) && !query::is_loopback(listings[listing].master)))
        continue;
      const std::optional<std::size_t> entry = entry_for(server);
      if (!entry || !fetch.entries.insert(*entry).second) continue;
      if (!config.ask_listed || entries[*entry].state == State::waiting) continue;
      entries[*entry].state = State::waiting;
      queued.push_back({*entry, query::Detail::info});
    }
    if (page.last && !fetch.ended) {
      fetch.ended = true;
      fetch.due = now + wait_for_stragglers;
    }
  }

  void take_reply(Time now, const Address& from, std::string_view message) {
    const auto question =
        std::ranges::find_if(open, [&](const Question& one) { return entries[one.entry].address == from; });
    if (question == open.end()) return;
    std::optional<query::Reply> reply = query::read_reply(message);
    if (!reply || reply->detail != question->detail) return;
    const auto tried = std::ranges::find(question->tries, reply->challenge, &Question::Try::challenge);
    if (tried == question->tries.end()) return;
    entries[question->entry] = {from, State::answered, now - tried->sent_at, std::move(reply->game),
                                std::move(reply->facts)};
    open.erase(question);
  }

  void pursue(Time now, Listing& listing, Fetch& fetch) {
    if (listing.state != State::waiting || now < fetch.due) return;
    if (fetch.ended || fetch.tries == config.tries || !may_ask(listing.master)) {
      listing.state = fetch.ended ? State::answered : State::silent;
      return;
    }
    outbox.post(listing.master, "getserversExt " + config.game.name + ' ' +
                                    std::to_string(config.game.protocol) + " empty full");
    ++fetch.tries;
    fetch.due = now + config.timeout;
  }

  void pursue(Time now, Question& question) {
    if (!question.tries.empty() && now < question.tries.back().sent_at + config.timeout) return;
    Entry& entry = entries[question.entry];
    if (std::ssize(question.tries) == config.tries || !may_ask(entry.address)) {
      entry.state = State::silent;
      return;
    }
    std::array<std::uint8_t, 6> nonce{};
    config.entropy(nonce);
    question.tries.push_back({access::to_hex(nonce), now});
    outbox.post(entry.address, (question.detail == query::Detail::info ? "getinfo " : "getstatus ") +
                                   question.tries.back().challenge);
  }

  BrowserConfig config;
  std::vector<Entry> entries;
  std::map<Address, std::size_t, query::AddressOrder> places;
  std::deque<Question> queued;
  std::vector<Question> open;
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

void ServerBrowser::list(const Address& master) {
  std::vector<Listing>& listings = impl_->listings;
  const auto place =
      static_cast<std::size_t>(std::ranges::find(listings, master, &Listing::master) - listings.begin());
  listings.resize(std::max(listings.size(), place + 1));
  impl_->fetches.resize(listings.size());
  listings[place] = {master};
  impl_->fetches[place] = {};
}

void ServerBrowser::inspect(const Address& server) {
  const std::optional<std::size_t> entry = impl_->entry_for(server);
  if (!entry) return;
  const auto same_server = [&](const Impl::Question& question) { return question.entry == *entry; };
  const auto asked = std::ranges::find_if(impl_->open, same_server);
  if (asked != impl_->open.end() && asked->detail == query::Detail::status) return;
  std::erase_if(impl_->open, same_server);
  std::erase_if(impl_->queued, same_server);
  impl_->entries[*entry].state = State::waiting;
  impl_->queued.push_front({*entry, query::Detail::status});  // Someone is looking at this one.
}

void ServerBrowser::clear() { *impl_ = Impl(std::move(impl_->config)); }

void ServerBrowser::receive(Time now, const Address& from, Bytes datagram) {
  const std::optional<std::string_view> message = query::message_in(datagram);
  if (!message) return;
  const auto listing = std::ranges::find(impl_->listings, from, &Listing::master);
  const bool awaited = listing != impl_->listings.end() && listing->state == State::waiting;
  if (const std::optional<query::Page> page = awaited ? query::read_page(*message) : std::nullopt) {
    impl_->take_page(now, static_cast<std::size_t>(listing - impl_->listings.begin()), *page);
  } else {
    impl_->take_reply(now, from, *message);
  }
}

void ServerBrowser::update(Time now, WallTime wall_time) {
  Impl& self = *impl_;
  self.wall_time = wall_time;
  for (std::size_t i = 0; i < self.listings.size(); ++i) self.pursue(now, self.listings[i], self.fetches[i]);
  for (; !self.queued.empty() && self.open.size() < max_open_questions; self.queued.pop_front()) {
    self.open.push_back(std::move(self.queued.front()));
  }
  for (Impl::Question& question : self.open) self.pursue(now, question);
  std::erase_if(self.open,
                [&](const Impl::Question& one) { return self.entries[one.entry].state == State::silent; });
}

std::span<const Datagram> ServerBrowser::drain() { return impl_->outbox.drain(); }
std::span<const ServerBrowser::Entry> ServerBrowser::servers() const { return impl_->entries; }
std::span<const ServerBrowser::Listing> ServerBrowser::masters() const { return impl_->listings; }

bool ServerBrowser::busy() const {
  return !impl_->open.empty() || !impl_->queued.empty() ||
         std::ranges::count(impl_->listings, State::waiting, &Listing::state) > 0;
}

}  // namespace tb
