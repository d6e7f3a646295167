#include <algorithm>
#include <iterator>
#include <tickback/filters.hpp>

#include "access/filter_file.hpp"
#include "access/subject.hpp"

namespace tb {
namespace {

/// One before the first index.
constexpr std::size_t no_span = SIZE_MAX;

/// An address as numbers that compare quickly: its family, and the halves of its host.
std::array<std::uint64_t, 3> point_of(Address::Family family, const std::array<std::uint8_t, 16>& host) {
  std::array<std::uint64_t, 3> point{static_cast<std::uint64_t>(family), 0, 0};
  for (std::size_t i = 0; i < 8; ++i) {
    point[1] = point[1] << 8 | host[i];
    point[2] = point[2] << 8 | host[8 + i];
  }
  return point;
}

std::uint64_t ones_after(int bits) { return bits >= 64 ? 0 : ~std::uint64_t{0} >> std::max(bits, 0); }

bool lets_in(const FilterRule* rule) { return rule == nullptr || rule->action == FilterRule::Action::accept; }

auto find_rule(const std::vector<FilterRule>& rules, const Subject& subject) {
  const auto found = std::ranges::lower_bound(rules, subject, access::SubjectOrder{}, &FilterRule::subject);
  return found != rules.end() && found->subject == subject ? found : rules.end();
}

}  // namespace

Result<> Filter::add(std::span<const FilterRule> rules) {
  // Latest first, since that is the one that `unique` keeps.
  std::vector<FilterRule> added(rules.rbegin(), rules.rend());
  for (FilterRule& rule : added) {
    const auto* range = std::get_if<AddressRange>(&rule.subject);
    if (range != nullptr && !access::well_formed(*range)) {
      return fail("a range must be IPv4 or IPv6, with no bit set beyond its size");
    }
    rule.note = access::tidy_note(rule.note);
  }
  std::ranges::stable_sort(added, access::SubjectOrder{}, &FilterRule::subject);
  const auto same_subject = [](const FilterRule& a, const FilterRule& b) { return a.subject == b.subject; };
  added.erase(std::unique(added.begin(), added.end(), same_subject), added.end());

  std::vector<FilterRule> all;
  std::ranges::set_union(added, rules_, std::back_inserter(all), access::SubjectOrder{}, &FilterRule::subject,
                         &FilterRule::subject);
  if (all.size() > max_rules) return fail("a filter holds at most " + std::to_string(max_rules) + " rules");
  rules_ = std::move(all);
  index_ranges();
  return {};
}

bool Filter::remove(const Subject& subject) {
  const auto found = find_rule(rules_, subject);
  if (found == rules_.end()) return false;
  rules_.erase(found);
  index_ranges();
  return true;
}

// Two ranges are either apart or nested. So whatever range holds an address is the last one to start at or
// before it, or encloses that one.
void Filter::index_ranges() {
  spans_.clear();
  for (const FilterRule& rule : rules_) {
    const auto* range = std::get_if<AddressRange>(&rule.subject);
    if (range == nullptr) break;
    const Point first = point_of(range->family, range->host);
    const Point last{first[0], first[1] | ones_after(range->bits), first[2] | ones_after(range->bits - 64)};
    std::size_t enclosing = spans_.size() - 1;
    while (enclosing != no_span && spans_[enclosing].last < first) enclosing = spans_[enclosing].enclosing;
    spans_.push_back({first, last, enclosing});
  }
}

const FilterRule* Filter::match(const Address& address, WallTime now) const {
  if (rules_.empty() || address.family == Address::Family::local) return nullptr;
  const bool is_ipv4 = address.family == Address::Family::ipv4;
  Point point = point_of(address.family, address.host);
  if (is_ipv4) point = {point[0], point[1] & ~ones_after(32), 0};
  const auto after = std::ranges::upper_bound(spans_, point, {}, &Span::first);
  for (auto i = static_cast<std::size_t>(after - spans_.begin()) - 1; i != no_span; i = spans_[i].enclosing) {
    if (point <= spans_[i].last && !rules_[i].expired(now)) return &rules_[i];
  }
  return for_others(Others::addresses, now);
}

const FilterRule* Filter::match(const PublicKey& key, WallTime now) const {
  const auto found = find_rule(rules_, key);
  return found != rules_.end() && !found->expired(now) ? &*found : for_others(Others::keys, now);
}

const FilterRule* Filter::for_others(Others others, WallTime now) const {
  for (const FilterRule& rule : rules().last(std::min<std::size_t>(rules_.size(), 2))) {
    if (rule.subject == Subject{others} && !rule.expired(now)) return &rule;
  }
  return nullptr;
}

bool Filter::accepts(const Address& address, WallTime now) const { return lets_in(match(address, now)); }
bool Filter::accepts(const PublicKey& key, WallTime now) const { return lets_in(match(key, now)); }

FilteredEndpoint::FilteredEndpoint(Endpoint& inner, const Filters& filters, Side peers,
                                   std::vector<Address> masters)
    : inner_(&inner), filters_(&filters), peers_(peers), masters_(std::move(masters)) {}

void FilteredEndpoint::receive(Time now, const Address& from, Bytes datagram) {
  // Only a query is judged as a master's, so that a master's address opens no way to join.
  const bool from_master =
      !datagram.empty() && datagram[0] == 0xFF && std::ranges::find(masters_, from) != masters_.end();
  const Side side = from_master ? Side::servers : peers_;
  if (filters_->of(side).accepts(from, wall_time_)) {
    inner_->receive(now, from, datagram);
  } else {
    ++dropped_[static_cast<std::size_t>(side)];
  }
}

}  // namespace tb
