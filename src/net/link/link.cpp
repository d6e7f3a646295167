#include <algorithm>
#include <cassert>
#include <cstring>
#include <tickback/link.hpp>
#include <utility>

namespace tb {
namespace {

constexpr auto arrives_later = [](const auto& a, const auto& b) {
  return a.arrival != b.arrival ? a.arrival > b.arrival : a.order > b.order;
};

bool covers(const Outage& outage, Duration time) {
  return time >= outage.start && time - outage.start < outage.length;
}

}  // namespace

Link::Link(LinkConditions conditions, Random random, Time start) : random_(random), start_(start) {
  set_conditions(std::move(conditions));
}

void Link::set_conditions(LinkConditions conditions) {
  assert(validate(conditions));
  conditions_ = std::move(conditions);
  in_burst_ = false;
}

void Link::send(Time now, std::span<const Datagram> datagrams) {
  for (const Datagram& datagram : datagrams) send(now, datagram);
}

void Link::send(Time now, const Address& peer, Bytes bytes) {
  assert(bytes.size() <= max_datagram_size);
  ++stats_.sent;
  stats_.bytes += bytes.size();
  stats_.largest = std::max(stats_.largest, bytes.size());

  run_competing_flow(now);
  const std::optional<Time> passed = pass_bottleneck(now, bytes.size());
  if (!passed || draw_loss(*passed) || !launch(*passed, peer, bytes)) {
    ++stats_.lost;
  } else if (random_.chance(conditions_.duplicate) && launch(*passed, peer, bytes)) {
    ++stats_.duplicated;
  }
}

std::optional<Time> Link::pass_bottleneck(Time now, std::size_t bytes) {
  if (conditions_.bytes_per_second == 0) return now;
  const Time free_at = std::max(now, busy_until_);
  if (free_at - now > conditions_.queue) return std::nullopt;
  return busy_until_ = free_at + from_seconds(static_cast<double>(bytes) / conditions_.bytes_per_second);
}

void Link::run_competing_flow(Time until) {
  if (!conditions_.has_competing_flow || conditions_.bytes_per_second == 0) return flow_sends_at_.reset();
  // After a long silence, only the last few seconds of the flow can matter.
  if (!flow_sends_at_ || until - *flow_sends_at_ > 10s) {
    flow_sends_at_ = flow_halved_at_ = until;
    flow_window_ = 10;
  }
  for (Time& at = *flow_sends_at_; at <= until;) {
    const bool is_lost = !pass_bottleneck(at, max_datagram_size);
    const Duration round_trip = 2 * conditions_.delay + 10ms + (std::max(busy_until_, at) - at);
    flow_window_ += 1 / flow_window_;
    if (is_lost && at - flow_halved_at_ >= round_trip) {
      flow_window_ = std::max(1.0, flow_window_ / 2);
      flow_halved_at_ = at;
    }
    at += std::max<Duration>(from_seconds(to_seconds(round_trip) / flow_window_), 10us);
  }
}

std::optional<Time> Link::next_arrival() const {
  if (in_flight_.empty()) return std::nullopt;
  return in_flight_.front().arrival;
}

const Datagram* Link::receive(Time now) {
  if (in_flight_.empty() || in_flight_.front().arrival > now) return nullptr;
  std::pop_heap(in_flight_.begin(), in_flight_.end(), arrives_later);
  spare_.push_back(in_flight_.back().datagram);
  in_flight_.pop_back();
  return spare_.back();
}

bool Link::draw_loss(Time now) {
  if (in_burst_ || random_.chance(conditions_.burst_chance)) {
    // Ending with a fixed chance after each loss gives lengths of the wanted mean.
    in_burst_ = !random_.chance(1 / conditions_.burst_length);
    return true;
  }
  return random_.chance(conditions_.loss) ||
         std::any_of(conditions_.outages.begin(), conditions_.outages.end(),
                     [&](const Outage& outage) { return covers(outage, now - start_); });
}

Duration Link::draw_delay() {
  const auto choices = static_cast<std::uint64_t>(2 * conditions_.jitter.count() + 1);
  const Duration offset = Duration(static_cast<std::int64_t>(random_.next() % choices)) - conditions_.jitter;
  const Duration delay = std::max(conditions_.delay + offset, Duration::zero());
  return random_.chance(conditions_.reorder_chance) ? delay + conditions_.reorder_delay : delay;
}

bool Link::launch(Time now, const Address& peer, Bytes bytes) {
  if (in_flight_.size() == capacity) return false;
  if (spare_.empty()) grow_pool();
  Datagram* datagram = spare_.back();
  spare_.pop_back();

  datagram->peer = peer;
  datagram->size = bytes.size();
  // Sending what `receive` has just returned copies that datagram onto itself.
  if (!bytes.empty()) std::memmove(datagram->data.data(), bytes.data(), bytes.size());

  in_flight_.push_back({now + draw_delay(), launched_++, datagram});
  std::push_heap(in_flight_.begin(), in_flight_.end(), arrives_later);
  return true;
}

void Link::grow_pool() {
  pool_.push_back(std::make_unique<Datagram>());
  // Room for the whole pool, so that `receive` never allocates.
  spare_.reserve(pool_.capacity());
  spare_.push_back(pool_.back().get());
}

}  // namespace tb
