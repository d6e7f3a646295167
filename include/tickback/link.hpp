#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <tickback/datagram.hpp>
#include <tickback/export.hpp>
#include <tickback/random.hpp>
#include <tickback/result.hpp>
#include <tickback/time.hpp>
#include <vector>

namespace tb {

/// A stretch in which all that is sent is lost. What was already in flight still arrives.
struct Outage {
  Duration start{};  ///< Since the link's start.
  Duration length{};
};

/// What one direction of a link does to datagrams. Chances are per datagram, from 0 to 1.
struct LinkConditions {
  Duration delay{};
  /// Each delay is off by up to this much either way, uniformly, but is never negative. Datagrams overtake.
  Duration jitter{};
  double loss = 0;
  double burst_chance = 0;  ///< The chance that a run of losses starts.
  double burst_length = 1;  ///< The mean length of such a run, in datagrams; at least 1.
  double duplicate = 0;     ///< The copy has a delay of its own.
  double reorder_chance = 0;
  Duration reorder_delay{};  ///< Added to the delay of a datagram that is reordered.
  std::vector<Outage> outages{};
  /// A bottleneck's rate, or 0 for none.
  double bytes_per_second = 0;
  Duration queue =
      std::chrono::seconds(1);  ///< A datagram that would wait longer for the bottleneck is lost.
  /// A download shares the bottleneck. Like TCP, it speeds up until the queue overflows, and then halves.
  bool has_competing_flow = false;
};

/// Checks the conditions. An error starts with the name of the field that is wrong.
[[nodiscard]] TB_API Result<> validate(const LinkConditions& conditions);

/// One direction of a simulated network. The same seed and calls give the same arrivals on every machine.
/// It allocates only when more is in flight than ever before.
class TB_API Link {
 public:
  struct Stats {
    std::uint64_t sent = 0;   ///< Datagrams given to `send`, whatever became of them.
    std::uint64_t bytes = 0;  ///< The total size of the datagrams given to `send`.
    std::uint64_t lost = 0;   ///< Datagrams lost to chance, bursts, outages or a full link.
    std::uint64_t duplicated = 0;
    std::size_t largest = 0;  ///< In bytes.
  };

  /// With this many datagrams in flight, further ones are lost.
  static constexpr std::size_t capacity = 8192;

  /// `conditions` must pass `validate`, here and in `set_conditions`.
  Link(LinkConditions conditions, Random random, Time start);

  /// The new conditions apply to what is sent from now on. Any burst of losses ends.
  void set_conditions(LinkConditions conditions);

  /// The link carries `peer` unchanged.
  void send(Time now, const Datagram& datagram) { send(now, datagram.peer, datagram.bytes()); }
  void send(Time now, std::span<const Datagram> datagrams);
  /// `bytes` holds at most `max_datagram_size`.
  void send(Time now, const Address& peer, Bytes bytes);

  [[nodiscard]] std::optional<Time> next_arrival() const;
  /// The next datagram that is due, or null. Those due together come in the order sent. It lasts until the
  /// next call on this link.
  [[nodiscard]] const Datagram* receive(Time now);
  /// Calls `take(arrival, datagram)` for each datagram that is due.
  template <class Take>
  void deliver(Time now, Take take) {
    for (auto arrival = next_arrival(); arrival && *arrival <= now; arrival = next_arrival())
      take(*arrival, *receive(now));
  }

  [[nodiscard]] const Stats& stats() const { return stats_; }

 private:
  struct InFlight {
    Time arrival;
    std::uint64_t order;
    Datagram* datagram;
  };

  /// Returns when the bytes have passed the bottleneck, or nothing if its queue is full.
  [[nodiscard]] std::optional<Time> pass_bottleneck(Time now, std::size_t bytes);
  void run_competing_flow(Time until);
  [[nodiscard]] bool draw_loss(Time now);
  [[nodiscard]] Duration draw_delay();
  [[nodiscard]] bool launch(Time now, const Address& peer, Bytes bytes);
  void grow_pool();

  LinkConditions conditions_;
  Time busy_until_ = Time::min();  ///< When the bottleneck will next be free.
  std::optional<Time> flow_sends_at_;
  double flow_window_ = 0;  ///< How many datagrams the competing flow sends in a round trip.
  Time flow_halved_at_;
  Random random_;
  Time start_;
  bool in_burst_ = false;
  std::uint64_t launched_ = 0;
  std::vector<InFlight> in_flight_;  ///< A heap, with the next arrival first.
  std::vector<std::unique_ptr<Datagram>> pool_;
  std::vector<Datagram*> spare_;
  Stats stats_;
};

/// Puts a simulated link each way between an endpoint and its socket. Each frame:
///
///     socket.receive(now, impaired);
///     impaired.advance(now);  // the client receives what is due
///     client.update(now);
///     impaired.advance(now);  // what it sent sets off now, not a frame later
///     socket.send(impaired.drain());
class TB_API ImpairedEndpoint : public Endpoint {
 public:
  /// `inner` must outlive this.
  ImpairedEndpoint(Endpoint& inner, Link inward, Link outward);

  /// An over-long datagram fits no link, so it goes straight to the inner endpoint, to be counted there.
  void receive(Time now, const Address& from, Bytes datagram) override;
  /// Delivers what is due inward, then moves the inner endpoint's output into the outward link.
  void advance(Time now);
  /// Returns the outgoing datagrams that were due at the last `advance`.
  [[nodiscard]] std::span<const Datagram> drain() override;

  [[nodiscard]] Link& inward() { return inward_; }
  [[nodiscard]] Link& outward() { return outward_; }

 private:
  Endpoint* inner_;
  Link inward_, outward_;
  Time advanced_to_ = Time::min();
  std::vector<Datagram> drained_;
};

}  // namespace tb
