#include "server/editions.hpp"

namespace tb {
namespace {

/// Pages leave most of the window to the game.
constexpr std::size_t most_waiting = 4096;

void add_pages(const std::vector<Codebook::Page>& pages, Edition edition, std::vector<Buffer>& messages) {
  for (std::size_t i = 0; i < std::max<std::size_t>(1, pages.size()); ++i) {
    std::array<std::uint8_t, max_message_size> message;
    BitWriter out(message);
    out.write_enum(MessageKind::codebook);
    out.write_flag(i + 1 >= pages.size());
    out.write_low(edition, edition_bits);
    if (i < pages.size()) out.write_bytes(pages[i]);
    messages.emplace_back(out.bytes().begin(), out.bytes().end());
  }
}

}  // namespace

Editions::Editions(std::span<const Type> types, TickRate rate)
    : coders_(types, rate), learner_(coders_, rate), first_(coders_), before_(first_), newest_(first_) {}

void Editions::learn(Tick tick) {
  if (!learner_.end_snapshot(tick)) return;
  Codebook revised = newest_;
  learner_.revise(revised);
  std::vector<Codebook::Page> changes = revised.changes_from(newest_);
  if (changes.empty()) return;
  since_before_ = std::move(changes);
  before_ = std::exchange(newest_, std::move(revised));
  ++edition_;
}

Edition Editions::serve(Subscription& subscription, Connection& connection) {
  if (subscription.newest.edition != edition_) {
    const bool follows_on = subscription.newest.edition == edition_ - 1;
    add_pages(follows_on ? since_before_ : newest_.changes_from(first_), edition_, subscription.backlog);
    subscription.before = std::exchange(subscription.newest, {edition_, INT64_MAX});
  }
  std::vector<Buffer>& backlog = subscription.backlog;
  while (!backlog.empty() && connection.sender().bytes_waiting() < most_waiting &&
         connection.queue(backlog.front())) {
    backlog.erase(backlog.begin());
    if (backlog.empty()) subscription.newest.until = connection.sender().pushed();
  }
  const MessageNumber acknowledged = connection.sender().acknowledged();
  if (acknowledged >= subscription.newest.until) return edition_;
  return acknowledged >= subscription.before.until ? subscription.before.edition : 0;
}

}  // namespace tb
