#include <algorithm>
#include <iterator>
#include <tickback/filters.hpp>
#include <vector>

#include "access/filter_file.hpp"
#include "access/subject.hpp"

namespace tb {
namespace {

/// One before the first index.
constexpr std::size_t no_span = SIZE_MAX;

/// An address as numbers that compare quickly: its family, and the halves of its host.
using Point = std::array<std::uint64_t, 3>;

Point point_of(Address::Family family, const std::array<std::uint8_t, 16>& host) {
  Point point{static_cast<std::uint64_t>(family), 0, 0};
  for (std::size_t i = 0; i < 8; ++i) {
    point[1] = point[1] << 8 | host[i];
    point[2] = point[2] << 8 | host[8 + i];
  }
  return point;
}

std::uint64_t ones_after(int bits) { return bits >= 64 ? 0 : ~std::uint64_t{0} >> std::max(bits, 0); }

bool lets_in(const FilterRule* rule) { return rule == nullptr || rule->action == FilterRule::Action::accept; }

const FilterRule* rule_for(OtherPeers others, std::span<const FilterRule> rules, WallTime now) {
  for (const FilterRule& rule : rules.last(std::min<std::size_t>(rules.size(), 2))) {
    if (rule.subject == FilterSubject{others} && !rule.expired(now)) return &rule;
  }
  return nullptr;
}

}  // namespace

struct Filter::Table {
  struct Span {
    Point first, last;
    std::size_t enclosing;  ///< The index of the next wider range around this one, if there is one.
  };

  // Two ranges are either apart or nested. So whatever range holds an address is the last one to start at or
  // before it, or encloses that one.
  explicit Table(std::vector<FilterRule> sorted) : rules(std::move(sorted)) {
    for (const FilterRule& rule : rules) {
      const auto* range = std::get_if<AddressRange>(&rule.subject);
      if (range == nullptr) break;
      const Point first = point_of(range->family, range->host);
      const Point last{first[0], first[1] | ones_after(range->bits), first[2] | ones_after(range->bits - 64)};
      std::size_t enclosing = spans.size() - 1;
      while (enclosing != no_span && spans[enclosing].last < first) enclosing = spans[enclosing].enclosing;
      spans.push_back({first, last, enclosing});
    }
  }

  std::vector<FilterRule> rules;
  std::vector<Span> spans;  ///< One for each of the rules about ranges, which come first.
};

std::span<const FilterRule> Filter::rules() const {
  return table_ ? std::span(table_->rules) : std::span<const FilterRule>();
}

Result<> Filter::add(std::span<const FilterRule> rules) {
  if (rules.empty()) return {};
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
  all.reserve(added.size() + this->rules().size());
  std::ranges::set_union(added, this->rules(), std::back_inserter(all), access::SubjectOrder{},
                         &FilterRule::subject, &FilterRule::subject);
  if (all.size() > max_rules) return fail("a filter holds at most " + std::to_string(max_rules) + " rules");
  table_ = std::make_shared<const Table>(std::move(all));
  return {};
}

const FilterRule* Filter::find(const FilterSubject& subject) const {
  const std::span<const FilterRule> all = rules();
  const auto found = std::ranges::lower_bound(all, subject, access::SubjectOrder{}, &FilterRule::subject);
  return found != all.end() && found->subject == subject ? &*found : nullptr;
}

bool Filter::remove(const FilterSubject& subject) {
  const FilterRule* found = find(subject);
  if (found == nullptr) return false;
  std::vector<FilterRule> rest = table_->rules;
  rest.erase(rest.begin() + (found - rules().data()));
  table_ = std::make_shared<const Table>(std::move(rest));
  return true;
}

const FilterRule* Filter::match(const Address& address, WallTime now) const {
  if (!table_ || address.family == Address::Family::local) return nullptr;
  const auto& [all, spans] = *table_;
  const bool is_ipv4 = address.family == Address::Family::ipv4;
  Point point = point_of(address.family, address.host);
  if (is_ipv4) point = {point[0], point[1] & ~ones_after(32), 0};
  const auto after = std::ranges::upper_bound(spans, point, {}, &Table::Span::first);
  for (auto i = static_cast<std::size_t>(after - spans.begin()) - 1; i != no_span; i = spans[i].enclosing) {
    if (point <= spans[i].last && !all[i].expired(now)) return &all[i];
  }
  return rule_for(OtherPeers::addresses, all, now);
}

const FilterRule* Filter::match(const PublicKey& key, WallTime now) const {
  const FilterRule* found = find(key);
  return found != nullptr && !found->expired(now) ? found : rule_for(OtherPeers::keys, rules(), now);
}

bool Filter::accepts(const Address& address, WallTime now) const { return lets_in(match(address, now)); }
bool Filter::accepts(const PublicKey& key, WallTime now) const { return lets_in(match(key, now)); }

}  // namespace tb
