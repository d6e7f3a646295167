// Introductions and relayed packets, as a master, a server and a client hear them.

#include <tickback/master.hpp>

#include "hosting/query/nat_server.hpp"
#include "hosting/query/responder.hpp"
#include "net/udp/nat_client.hpp"
#include "party.hpp"
#include "records.hpp"

namespace tb::fuzz {
namespace {

constexpr std::size_t relay_place = 0, home_place = 1, visitor_place = 2;

class RelayParty final : public Party {
 public:
  Endpoint& endpoint() override { return master_; }
  void run_frame(Time now) override { master_.update(now, {}); }
  [[nodiscard]] bool is_under_way() const override { return master_.stats().bytes_relayed > 0; }

 private:
  Filters filters_;
  Master master_ = must(Master::create(filters_, {.entropy = repeatable_entropy(0), .max_relayed = 1}));
};

class HomeParty final : public Party, Endpoint {
 public:
  Endpoint& endpoint() override { return front_; }
  void run_frame(Time now) override {
    responder_.update(now);
    front_.update(now);
  }
  [[nodiscard]] bool is_under_way() const override { return has_heard_; }

 private:
  void receive(Time /*now*/, const Address& from, Bytes /*datagram*/) override {
    has_heard_ = true;
    waiting_.push_back({from, 1, {2}});
  }
  std::span<const Datagram> drain() override { return drained_ = std::exchange(waiting_, {}); }

  std::vector<Datagram> waiting_, drained_;
  bool has_heard_ = false;
  query::Responder responder_ = must(query::Responder::create(*this, {.facts = [] { return ServerFacts{}; },
                                                                      .masters = {address_of(relay_place)},
                                                                      .introduction_token = 1}));
  query::NatServer front_{responder_, 1, [](const Address& from) { return from == address_of(relay_place); }};
};

/// Its direct packets never leave, so it comes to use the relay.
class VisitorParty final : public Party, Endpoint {
 public:
  Endpoint& endpoint() override { return *this; }
  void run_frame(Time now) override {
    sent_.clear();
    // Its clock runs fast, so that few frames are needed.
    now_ = Time{now.time_since_epoch() * 8};
    if (const std::optional<Datagram> request = path_.poll_request(now_)) sent_.push_back(*request);
    const Datagram hello = path_.wrap(now_, {address_of(home_place), 1, {1}});
    if (hello.peer == address_of(relay_place)) sent_.push_back(hello);
  }
  [[nodiscard]] bool is_under_way() const override { return path_.is_relayed(); }

 private:
  void receive(Time /*now*/, const Address& from, Bytes datagram) override {
    static_cast<void>(path_.receive(now_, from, datagram));
  }
  std::span<const Datagram> drain() override { return sent_; }

  nat::NatClient path_{address_of(home_place), address_of(relay_place), 1};
  std::vector<Datagram> sent_;
  Time now_;
};

std::unique_ptr<Party> nat_party(std::size_t place) {
  if (place == relay_place) return std::make_unique<RelayParty>();
  if (place == home_place) return std::make_unique<HomeParty>();
  return std::make_unique<VisitorParty>();
}

/// An input's first record chooses who hears the rest.
bool play_nat(std::string_view input) {
  const Inputs records = split_records(input);
  return !records.empty() && play_to(*nat_party(to_bytes(records[0])[0] % 3), std::span(records).subspan(1));
}

Inputs record_nat() {
  Parties parties;
  for (const std::size_t place : {relay_place, home_place, visitor_place})
    parties.push_back(nat_party(place));
  Inputs seeds;
  for (const Inputs& heard : converse(parties, 40, 0))
    seeds.push_back(join_records({std::to_string(seeds.size())}) + join_records(heard));
  return seeds;
}

}  // namespace

const Target nat_target{"nat", play_nat, record_nat, true};

}  // namespace tb::fuzz
