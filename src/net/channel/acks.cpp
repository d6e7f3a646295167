#include "net/channel/acks.hpp"

namespace tb {
namespace {

constexpr int held_bits = 10;
constexpr int arrival_bits = 12;
constexpr Duration held_unit = 250us;
constexpr Duration longest_held = held_unit * low_mask(held_bits);
/// An end that has sent nothing for this long has stalled, so the acks that it reads are not timed.
constexpr Duration stall = 500ms;
constexpr Duration smoothing_time = 400ms;

}  // namespace

void Acks::write(BitWriter& out) const {
  out.write_low(newest, 16);
  out.write_flag(received == UINT32_MAX);
  if (received != UINT32_MAX) out.write(received, span);
  const bool has_echo = echo_held && *echo_held < longest_held;
  out.write_flag(has_echo);
  if (!has_echo) return;
  out.write_varying(static_cast<std::uint32_t>(newest - echo));
  out.write_low(*echo_held / held_unit, held_bits);
  out.write(echo_arrived, arrival_bits);
}

Acks Acks::read(BitReader& in, Sequence next_to_send) {
  Acks acks;
  acks.newest = in.read_near(next_to_send, 16);
  acks.received = in.read_flag() ? UINT32_MAX : in.read(span);
  if (in.read_flag()) {
    acks.echo = acks.newest - in.read_varying();
    acks.echo_held = in.read(held_bits) * held_unit;
    acks.echo_arrived = in.read(arrival_bits);
  }
  if (acks.newest >= next_to_send) in.fail();
  return acks;
}

bool ReceivedPackets::is_fresh(Sequence sequence) const {
  const Sequence age = newest_ - sequence;
  return sequence >= 0 && (age < 0 || (age < window && (seen_ >> age & 1) == 0));
}

void ReceivedPackets::add(Time now, Sequence sequence) {
  // Limit the gap. A longer gap would not change the loss estimate, and lets a peer slow the loop below.
  if (sequence - newest_ > 2 * window) {
    newest_ = sequence - 2 * window;
    seen_ = 0;
  }
  for (; newest_ < sequence; ++newest_) {
    // A packet is lost once it is too old to be acknowledged.
    if (newest_ >= Acks::span - 1) loss_.add((seen_ >> (Acks::span - 1) & 1) == 0);
    seen_ <<= 1;
  }
  seen_ |= std::uint64_t{1} << (newest_ - sequence);
  last_ = sequence;
  last_at_ = now;
}

Acks ReceivedPackets::acks(Time now) const {
  if (newest_ < 0) return {};
  return {newest_, static_cast<std::uint32_t>(seen_), last_, std::max(Duration{}, now - last_at_),
          static_cast<std::uint32_t>(last_at_.time_since_epoch() / 1ms)};
}

void SentPackets::add(Time now, std::size_t bytes) {
  records_[static_cast<std::size_t>(next_++) % kept] = {now, static_cast<std::uint16_t>(bytes)};
}

SentPackets::Record* SentPackets::find(Sequence sequence) {
  const bool is_kept = sequence >= 0 && next_ - sequence <= std::ssize(records_);
  return is_kept ? &records_[static_cast<std::size_t>(sequence) % kept] : nullptr;
}

Acks SentPackets::acknowledge(Time now, const Acks& acks, CongestionController& congestion) {
  Acks fresh{.newest = acks.newest, .echo_held = std::nullopt};
  // Skip the acks that the previous packet also carried, which is most of them.
  const Sequence advance = acks.newest - last_acks_.newest;
  const std::uint32_t known = advance >= 0 && advance < Acks::span ? last_acks_.received << advance : 0;
  for (std::uint32_t rest = acks.received & ~known; rest != 0; rest &= rest - 1) {
    const int age = std::countr_zero(rest);
    Record* record = find(acks.newest - age);
    if (record == nullptr || record->acked) continue;
    record->acked = true;
    congestion.on_delivered(record->bytes, false);
    fresh.received |= 1U << age;
  }
  if (acks.newest >= last_acks_.newest) last_acks_ = acks;
  for (; judged_ <= acks.newest - Acks::span; ++judged_) {
    const Record* record = find(judged_);
    if (record == nullptr) continue;
    loss_.add(!record->acked);
    congestion.on_fate(now, record->sent_at, !record->acked, false);
  }
  if (Record* echo = find(acks.echo); echo != nullptr && !echo->timed && acks.echo_held) {
    echo->timed = true;
    if (now - find(next_ - 1)->sent_at < stall)
      add_sample(now, std::max(Duration{}, now - echo->sent_at - *acks.echo_held));
    const std::int64_t sent_ms = echo->sent_at.time_since_epoch() / 1ms;
    delay_ms_ = widen(acks.echo_arrived, arrival_bits, sent_ms + delay_ms_) - sent_ms;
    congestion.on_delay(now, echo->sent_at, delay_ms_ * 1ms, round_trip_);
  }
  return fresh;
}

void SentPackets::add_sample(Time now, Duration round_trip) {
  // The mean is of 16 samples, or of fewer if they are so rare that it would lag.
  const Duration gap = now - std::exchange(sampled_at_, now);
  const int most = gap > 0s ? static_cast<int>(std::clamp<std::int64_t>(smoothing_time / gap, 4, 16)) : 16;
  samples_ = std::min(samples_ + 1, most);
  if (samples_ > 1) jitter_ += (std::chrono::abs(round_trip - round_trip_) - jitter_) / (samples_ - 1);
  round_trip_ += (round_trip - round_trip_) / samples_;
}

Duration SentPackets::retransmit_timeout() const {
  // The slack covers the other end's wait for its next packet, which the round trip leaves out.
  return samples_ == 0 ? 200ms : round_trip_ + 3 * jitter_ + 70ms;
}

}  // namespace tb
