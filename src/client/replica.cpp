#include "client/replica.hpp"

namespace tb {

Replica::Replica(const Slots& slots, const Terms& terms)
    : slots_(slots),
      seen_(terms.history_ticks(), slots.seen_size()),
      own_(terms.history_ticks(), slots.own_size()),
      seen_frame_(slots.seen_size()),
      own_frame_(slots.own_size()) {}

Fate Replica::decode(LayerId id, Tick near, std::int64_t messages_delivered, BitReader& in) {
  layer_.id = id;
  layer_.tick = {in.read_near(near.number, tick_bits)};
  layer_.has_report = in.read_flag();
  bool has_baselines = true;
  if (layer_.has_report) {
    report_ = Report::read(layer_.tick, messages_delivered, in);
    has_baselines = read_own_frame(slots_, layer_.tick, own_, own_frame_, in);
  }
  const std::optional<SlotRange> range =
      has_baselines ? read_records(slots_, layer_.tick, seen_, seen_frame_, in) : std::nullopt;
  if (in.failed() || (range && !in.finished())) return Fate::malformed;
  if (!range || !seen_.can_hold(layer_.tick)) return Fate::stale;
  layer_.slots = *range;
  return Fate::taken;
}

const Layer& Replica::commit() {
  copy_all(slots_.seen(Codes(seen_frame_), layer_.slots),
           slots_.seen(seen_.claim(layer_.tick), layer_.slots).begin());
  if (layer_.has_report) own_.put(layer_.tick, own_frame_);
  layers_.add(layer_);
  return layer_;
}

}  // namespace tb
