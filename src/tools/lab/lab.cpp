#include <algorithm>
#include <queue>
#include <tickback/lab.hpp>

#include "tools/lab/cheats.hpp"
#include "tools/lab/lab_recording.hpp"
#include "tools/lab/lab_tracer.hpp"

namespace tb {
namespace {

Entropy seeded_entropy(Random random) {
  return [random](std::span<std::uint8_t> out) mutable {
    for (std::uint8_t& byte : out) byte = static_cast<std::uint8_t>(random.next());
  };
}

/// A client's number is its port. The address is the same at both ends, since the core only compares it.
Address address_of(std::size_t client) { return {.port = static_cast<std::uint16_t>(client)}; }

}  // namespace

/// One simulated machine.
struct LabStation {
  Pilot* pilot;
  Seat seat;
  Client client;
  Link up, down;
  Time clock;  ///< Its own, as of `clock_at` on the lab's.
  Time clock_at;

  /// When it next runs a frame, if it would otherwise at `wanted`.
  [[nodiscard]] Time after_hitches(Time wanted) const {
    for (const Hitch& hitch : seat.hitches) {
      if (wanted >= Time{hitch.start}) wanted = std::max(wanted, Time{hitch.start + hitch.length});
    }
    return wanted;
  }

  [[nodiscard]] Time own_time(Time lab_time) const {
    return clock + (lab_time - clock_at) + from_seconds(to_seconds(lab_time - clock_at) * seat.drift);
  }

  void run_frame(Time now) {
    down.deliver(now, [&](Time arrival, const Datagram& datagram) {
      client.receive(own_time(arrival), datagram.peer, datagram.bytes());
    });
    clock = own_time(now);
    clock_at = now;
    if (seat.leave_at && now >= Time{*seat.leave_at}) client.leave();
    pilot->before_frame(client, clock);
    client.update(clock);
    up.send(now, client.drain());
    pilot->after_frame(client, clock);
  }
};

class Lab::Impl {
 public:
  Impl(Server server, std::uint64_t seed) : server_(std::move(server)), seed_(seed) {
    results_.seconds.reserve(3600);
  }

  void run_until(Time end) {
    for (;;) {
      const Time tick_at = std::max(server_.next_tick_at(), stalled_until_);
      const bool frame_first = !frames_.empty() && frames_.top().first < tick_at;
      const Time next = frame_first ? frames_.top().first : tick_at;
      if (next > end) break;
      now_ = next;
      if (frame_first) {
        run_frame();
      } else {
        run_tick();
      }
    }
    now_ = end;
  }

  /// Runs in short stretches until `done` holds for every client, or `patience` runs out.
  template <class Done>
  void run_until_all(Duration patience, Done done) {
    const Time end = now_ + patience;
    while (now_ < end &&
           !std::ranges::all_of(stations_, [&](const auto& station) { return done(*station); })) {
      run_until(now_ + 10ms);
    }
  }

 private:
  friend Lab;
  using Frame = std::pair<Time, std::size_t>;

  void run_tick() {
    const Traffic before = server_.stats().traffic;
    for (const std::unique_ptr<LabStation>& station : stations_) {
      station->up.deliver(now_, [&](Time arrival, const Datagram& datagram) {
        server_.receive(arrival, datagram.peer, datagram.bytes());
      });
    }
    server_.update(now_);
    for (const Datagram& datagram : server_.drain()) stations_[datagram.peer.port]->down.send(now_, datagram);

    const Traffic after = server_.stats().traffic;
    this_second().bytes_down += after.bytes_sent - before.bytes_sent;
    this_second().bytes_up += after.bytes_received - before.bytes_received;
    if (now_ >= next_sample_at_) sample_delays();
  }

  void sample_delays() {
    next_sample_at_ = now_ + 250ms;
    for (const std::unique_ptr<LabStation>& station : stations_) {
      if (station->client.state() != Client::State::playing) continue;
      delay_sum_ += station->client.stats().added_delay();
      results_.added_delay = delay_sum_ / ++delay_samples_;
    }
  }

  void run_frame() {
    const std::size_t number = frames_.top().second;
    frames_.pop();
    LabStation& station = *stations_[number];
    station.run_frame(now_);
    count_corrections(station.client.corrections());
    if (station.client.state() == Client::State::disconnected) return;
    frames_.emplace(station.after_hitches(now_ + from_seconds(1 / station.seat.fps)), number);
  }

  void count_corrections(std::span<const Correction> corrections) {
    if (corrections.empty()) return;
    ++this_second().corrections;
    auto& counts = results_.corrections_by_field;
    for (const Correction& correction : corrections) {
      const auto known = counts.find(correction.field);
      ++(known != counts.end() ? known->second : counts[std::string(correction.field)]);
    }
  }

  LabResults::Second& this_second() {
    results_.seconds.resize(static_cast<std::size_t>(now_.time_since_epoch() / 1s) + 1);
    return results_.seconds.back();
  }

  Server server_;
  LabTracer tracer_{server_};
  std::unique_ptr<LabRecording> recording_;
  std::uint64_t seed_;
  Time now_, stalled_until_, next_sample_at_;
  Duration delay_sum_{};
  std::int64_t delay_samples_ = 0;
  std::vector<std::unique_ptr<LabStation>> stations_;
  std::priority_queue<Frame, std::vector<Frame>, std::greater<>> frames_;
  LabResults results_;
};

Result<Lab> Lab::create(Game& game, ServerConfig config, Bytes level, std::uint64_t seed) {
  config.entropy = seeded_entropy(Random(seed));
  Result<Server> server = Server::create(game, config, Time{}, level);
  if (!server) return fail(server.error());
  Lab lab(std::make_unique<Impl>(std::move(*server), seed));
  Result<std::unique_ptr<LabRecording>> recording = LabRecording::start_if_asked(lab.server());
  if (!recording) return fail(recording.error());
  lab.impl_->recording_ = std::move(*recording);
  return lab;
}

Lab::Lab(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Lab::Lab(Lab&& other) noexcept = default;
Lab& Lab::operator=(Lab&& other) noexcept = default;
Lab::~Lab() = default;

Result<std::size_t> Lab::add(Pilot& pilot, const Seat& seat, ClientConfig config) {
  if (Result<> fine = validate(seat); !fine) return fail(fine.error());
  const std::size_t number = impl_->stations_.size();
  if (number > UINT16_MAX) return fail("a lab takes at most 65,536 clients");
  Random random(impl_->seed_, number + 1);
  config.server = address_of(number);
  config.entropy = seeded_entropy(Random(random.next()));

  // No two machines' clocks agree, nor do their frames fall together.
  const Time clock{from_seconds(random.unit() * 1e6)};
  const Time start = std::max(now(), Time{seat.join_at}) + from_seconds(random.unit() / seat.fps);
  Result<Client> client = Client::connect(pilot.game(), config, clock);
  if (!client) return fail(client.error());
  script_for(seat.cheat, impl_->server_.rate()).apply_to(*client);
  impl_->tracer_.trace(*client);
  impl_->stations_.push_back(std::make_unique<LabStation>(
      LabStation{&pilot, seat, std::move(*client), Link(seat.up, Random(random.next()), Time{}),
                 Link(seat.down, Random(random.next()), Time{}), clock, start}));
  impl_->frames_.emplace(start, number);
  return number;
}

Result<> Lab::reseat(std::size_t client, const Seat& seat) {
  return validate(seat).map([&] {
    LabStation& station = *impl_->stations_.at(client);
    station.seat = seat;
    station.up.set_conditions(seat.up);
    station.down.set_conditions(seat.down);
  });
}

void Lab::stall_server(Duration length) { impl_->stalled_until_ = now() + length; }

void Lab::run(Duration length) { impl_->run_until(now() + length); }

bool Lab::run_until_playing() {
  impl_->run_until_all(
      60s, [](const LabStation& station) { return station.client.state() >= Client::State::playing; });
  return std::ranges::all_of(impl_->stations_, [](const auto& station) {
    return station->client.state() == Client::State::playing;
  });
}

void Lab::finish() {
  for (const std::unique_ptr<LabStation>& station : impl_->stations_) station->client.leave();
  impl_->run_until_all(5s, [](const LabStation& station) {
    return station.client.state() == Client::State::disconnected && !station.up.next_arrival();
  });
}

Time Lab::now() const { return impl_->now_; }

Server& Lab::server() { return impl_->server_; }

Client& Lab::client(std::size_t number) { return impl_->stations_.at(number)->client; }

LabResults Lab::results() const {
  LabResults results = impl_->results_;
  results.elapsed = now().time_since_epoch();
  results.server = impl_->server_.stats();
  results.field_costs = impl_->server_.field_costs();
  results.shots = impl_->tracer_.totals();
  for (const std::unique_ptr<LabStation>& station : impl_->stations_)
    results.clients.push_back(station->client.stats());
  return results;
}

}  // namespace tb
