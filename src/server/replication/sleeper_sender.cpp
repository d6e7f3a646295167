#include "server/replication/sleeper_sender.hpp"

#include <cmath>

namespace tb {
namespace {

/// Sleepers are queued only while fewer bytes than this wait, to leave the window to the game.
constexpr std::size_t most_bytes_waiting = 6144;
/// How many sleepers that turn out to need no message are looked at in one snapshot.
constexpr int reviews_per_snapshot = 64;
constexpr Duration sleeper_review_interval = 250ms;
/// A sleeper that the client has is kept until it is this much further off than the focus reaches.
constexpr float kept_radius = 1.25F;

}  // namespace

SleeperSender::SleeperSender(const Slots& slots)
    : slots_(&slots),
      sent_(slots),
      coder_(slots),
      changed_(slots.memory()),
      is_changed_(slots.count(), slots.memory()),
      to_review_(slots.memory()),
      unacknowledged_(slots.memory()) {}

void SleeperSender::note_changes(std::span<const Slot> slots) {
  for (const Slot slot : slots) {
    if (std::exchange(is_changed_.at(slot), 1) == 0) changed_.push_back(static_cast<std::uint32_t>(slot));
  }
}

std::optional<Sleepers::Version> SleeperSender::begin_snapshot(Tick tick, MessageNumber acknowledged) {
  reviews_left_ = reviews_per_snapshot;
  std::optional<Sleepers::Version> version;
  for (; !unacknowledged_.empty() && unacknowledged_.front().message < acknowledged;
       unacknowledged_.pop_front()) {
    version = unacknowledged_.front().version;
    up_to_date_at_ = std::max(up_to_date_at_, unacknowledged_.front().covers);
  }
  if (changed_.empty()) (unacknowledged_.empty() ? up_to_date_at_ : unacknowledged_.back().covers) = tick;
  return version;
}

std::size_t SleeperSender::send_next(const Context& context) {
  const ReliableSender& sender = context.connection.sender();
  if (sender.bytes_waiting() >= most_bytes_waiting) return 0;
  std::array<std::uint8_t, max_message_size> message;
  BitWriter out(message);
  out.write_enum(MessageKind::sleepers);
  out.write_enum(context.epoch);
  out.write_low(context.tick.number, tick_bits);
  coder_.begin_message();
  bool has_any = false;
  for (; const std::optional<Slot> slot = next_slot(context); drop_next_slot()) {
    const Codes record = wanted_record(context, *slot);
    if (std::ranges::equal(record, sent_.find(*slot))) {
      --reviews_left_;
      continue;
    }
    if (!coder_.write(*slot, record, out)) break;
    if (!std::exchange(has_any, true)) sent_.begin_version(sent_.newest() + 1, context.tick);
    sent_.put(*slot, record);
  }
  if (!has_any) return 0;
  coder_.end_message(out);
  unacknowledged_.push_back({sender.pushed(), sent_.newest(), changed_.empty() ? context.tick : Tick{}});
  // Little is waiting, so there is room.
  static_cast<void>(context.connection.queue(out.bytes()));
  return out.size();
}

std::optional<Slot> SleeperSender::next_slot(const Context& context) {
  if (!changed_.empty()) return changed_.front();
  if (reviews_left_ <= 0) return std::nullopt;
  if (!review_began_) {
    begin_review(context);
  } else if (reviewed_ == to_review_.size()) {
    // With no focus everything is relevant, and the changes alone keep the client up to date.
    const bool may_have_changed = review_had_focus_ || context.relevancy.focus();
    if (may_have_changed && context.tick - *review_began_ >= context.rate.ticks_in(sleeper_review_interval))
      begin_review(context);
  }
  return reviewed_ < to_review_.size() ? std::optional(to_review_[reviewed_]) : std::nullopt;
}

void SleeperSender::drop_next_slot() {
  if (changed_.empty()) {
    ++reviewed_;
    return;
  }
  is_changed_.at(changed_.front()) = 0;
  changed_.pop_front();
}

void SleeperSender::begin_review(const Context& context) {
  review_began_ = context.tick;
  reviewed_ = 0;
  to_review_.clear();
  const std::optional<Focus>& focus = context.relevancy.focus();
  review_had_focus_ = focus.has_value();
  if (!focus || std::isinf(focus->radius)) return context.all.list_all(context.all.newest(), to_review_);
  for (std::size_t type = 0; type < slots_->types().size(); ++type) {
    context.all.of_type(type).list_near(context.all.newest(), focus->centre, focus->radius, to_review_);
    sent_.of_type(type).list_beyond(sent_.newest(), focus->centre, focus->radius, to_review_);
  }
}

Codes SleeperSender::wanted_record(const Context& context, Slot slot) const {
  const Codes record = context.all.find(slot);
  // A review leaves a woken entity's record alone. That is removed a little later, as a change.
  if (record.empty()) return changed_.empty() ? sent_.find(slot) : record;
  const std::optional<Focus>& focus = context.relevancy.focus();
  const Layout& layout = slots_->type_of(slot).for_others;
  if (focus && layout.locator) {
    const float radius = focus->radius * (sent_.find(slot).empty() ? 1 : kept_radius);
    if (!(distance(layout.location(scalars_of(record)), focus->centre) <= radius)) return {};
  }
  // A game may note the viewer in `focus`, and that was last called for some other client.
  if (focus && !std::exchange(context.has_called_focus, true))
    context.world.game.focus(context.world.server, context.viewer);
  return context.relevancy.weight_of(context.world, context.viewer, slot) > 0 ? record : Codes{};
}

}  // namespace tb
