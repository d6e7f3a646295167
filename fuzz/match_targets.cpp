// All that a server hears from its clients, and a client from its server, from the handshake on. An input's
// first record chooses the match, and the rest are datagrams.

#include <map>
#include <tickback/client.hpp>
#include <tickback/recorder.hpp>
#include <tickback/server.hpp>

#include "arena/arena.hpp"
#include "arena/client/killcam.hpp"
#include "arena/client/scoreboard.hpp"
#include "party.hpp"
#include "records.hpp"
#include "support/medley.hpp"

namespace tb::fuzz {
namespace {

struct Fixture {
  std::optional<arena::Movement> arena_movement = std::nullopt;  ///< Without one, the game is the medley.
  medley::Medley::Shape shape = {};
  int tick_rate = 32, bytes_per_second = 300'000, frames = 60;
  double loss = 0;
  bool dead_reckon = false, changes_level = false;
  bool records = false;  ///< While the server writes a demo, clients report their shots and corrections.
};

const std::array<Fixture, 6> fixtures{{
    {.frames = 30},
    {.shape = {.focus_radius = 300, .has_yard = true},
     .tick_rate = 64,
     .frames = 70,
     .loss = 0.1,
     .dead_reckon = true,
     .records = true},
    {.tick_rate = 20, .changes_level = true},
    {.shape = {.drones = 70}, .bytes_per_second = 16'000, .frames = 30},  // Split, and taking turns.
    {.arena_movement = arena::Movement::quake, .frames = 50},
    {.arena_movement = arena::Movement::doom, .frames = 40, .dead_reckon = true},
}};

/// Parsing a level is another target's work, so each is parsed once.
arena::LevelCache& levels_of(arena::Movement movement) {
  static std::map<arena::Movement, arena::LevelCache> caches;
  return caches.try_emplace(movement, arena::Navigation::without).first->second;
}

Bytes level_of(const Fixture& fixture) {
  static std::map<std::optional<arena::Movement>, std::vector<std::uint8_t>> blobs;
  std::vector<std::uint8_t>& blob = blobs[fixture.arena_movement];
  if (!blob.empty()) return blob;
  if (!fixture.arena_movement) return blob = std::vector<std::uint8_t>(20, 'a');
  return blob = must(arena::pack_level({.movement = *fixture.arena_movement},
                                       source_file("fuzz/seeds/cell.map"), "cell"));
}

std::unique_ptr<Game> game_of(const Fixture& fixture) {
  if (fixture.arena_movement) return std::make_unique<arena::Arena>(levels_of(*fixture.arena_movement));
  return std::make_unique<medley::Medley>(fixture.shape);
}

class ServerParty final : public Party {
 public:
  explicit ServerParty(const Fixture& fixture)
      : fixture_(fixture),
        game_(game_of(fixture)),
        server_(must(Server::create(*game_,
                                    {.max_clients = 2,
                                     .tick_rate = fixture.tick_rate,
                                     .bytes_per_second = fixture.bytes_per_second,
                                     .allow_switches = true,
                                     .entropy = repeatable_entropy(0)},
                                    Time{}, level_of(fixture)))) {
    if (fixture.records) must(recorder_.start_in_memory());
    recorder_.attach(server_);
  }

  Endpoint& endpoint() override { return server_; }
  void run_frame(Time now) override {
    server_.update(now);
    if (fixture_.arena_movement) return;
    if (++frames_ == 20) server_.retune(medley::Tuning{30});
    if (frames_ % 16 == 0) server_.broadcast(medley::Note{frames_, Text<120>("from the server")});
    if (frames_ == 18)
      static_cast<void>(server_.send_bulk(ClientId{0}, 1, std::vector<std::uint8_t>(700, 'c')));
    if (frames_ == 30 && fixture_.records) {
      // No client can predict this, so each has a correction to report.
      for (auto [id, runner] : server_.all<medley::Runner>()) ++runner.knocks;
    }
    if (frames_ == 25 && fixture_.changes_level)
      must(server_.change_level(std::vector<std::uint8_t>(1100, 'b')));
  }
  [[nodiscard]] bool is_under_way() const override { return server_.stats().commands.rewound > 0; }

 private:
  const Fixture& fixture_;
  std::unique_ptr<Game> game_;
  Server server_;
  Recorder recorder_;
  int frames_ = 0;
};

class ClientParty final : public Party {
 public:
  ClientParty(const Fixture& fixture, std::uint64_t number)
      : fixture_(fixture),
        game_(game_of(fixture)),
        killcam_(*game_),
        random_(number),
        client_(must(Client::connect(*game_,
                                     {.server = address_of(0),
                                      .name = PlayerName("in the clear"),
                                      .credentials = {1, 2, 3},
                                      .packet_rate = 60,
                                      .dead_reckon = fixture.dead_reckon,
                                      .entropy = repeatable_entropy(number),
                                      .password = "secret"},
                                     Time{}))) {}

  Endpoint& endpoint() override { return client_; }
  void run_frame(Time now) override {
    fixture_.arena_movement ? play_arena(now) : play_medley(now);
    for (const View& view : {client_.view(), client_.received_view(), client_.predicted_view()})
      static_cast<void>(view.hitboxes().raycast({{}, {1, 0, 0}}));
    for (const EntityId id : client_.spawned()) static_cast<void>(client_.update_age(id));
    static_cast<void>(client_.server_time());
  }
  [[nodiscard]] bool is_under_way() const override { return client_.stats().events_confirmed > 0; }

 private:
  void play_medley(Time now) {
    input_ = medley::fidget(input_, client_.view(), random_);
    input_.fire = true;
    client_.input(input_);
    client_.update(now);
    if (client_.frame() % 16 == 0)
      static_cast<void>(client_.send(medley::Note{1, Text<120>("from a client")}));
    if (client_.frame() == 18) static_cast<void>(client_.send_bulk(2, std::vector<std::uint8_t>(700, 'd')));
    if (client_.frame() == 45) client_.set_switches({.rewind = false});
  }

  void play_arena(Time now) {
    const auto weapon = static_cast<arena::Weapon>(random_.below(7));
    client_.input(arena::Input{
        .aim = {}, .forward = 9, .jump = random_.chance(0.1), .fire = true, .use = true, .weapon = weapon});
    client_.update(now);
    scoreboard_.update(client_);
    static_cast<void>(scoreboard_.ranking());
    killcam_.update(client_, false, 30ms);
    if (client_.frame() != 20) return;
    static_cast<void>(client_.send(arena::WatchHitboxes{}) &&
                      client_.send(arena::Say{arena::ChatText("hello")}) && client_.send(arena::Mark{}) &&
                      client_.send(arena::Give{ClientId{1}}) && client_.send(arena::ChooseSide{}));
  }

  const Fixture& fixture_;
  std::unique_ptr<Game> game_;
  arena::Scoreboard scoreboard_;
  arena::Killcam killcam_;
  Random random_;
  medley::Input input_;
  Client client_;
};

std::unique_ptr<Party> match_party(const Fixture& fixture, std::size_t place) {
  if (place == 0) return std::make_unique<ServerParty>(fixture);
  return std::make_unique<ClientParty>(fixture, place);
}

template <std::size_t Place>
bool play_match(std::string_view input) {
  const Inputs records = split_records(input);
  if (records.empty()) return false;
  const Fixture& fixture = fixtures.at(to_bytes(records[0])[0] % fixtures.size());
  return play_to(*match_party(fixture, Place), std::span(records).subspan(1));
}

template <std::size_t Place>
Inputs record_matches() {
  Inputs seeds;
  for (const Fixture& fixture : fixtures) {
    Parties parties;
    for (std::size_t place = 0; place < 3; ++place) parties.push_back(match_party(fixture, place));
    const std::string choice(1, static_cast<char>(seeds.size()));
    seeds.push_back(join_records({choice}) +
                    join_records(converse(parties, fixture.frames, fixture.loss)[Place]));
  }
  return seeds;
}

}  // namespace

const Target server_target{"server", play_match<0>, record_matches<0>, true};
const Target client_target{"client", play_match<1>, record_matches<1>, true};

}  // namespace tb::fuzz
