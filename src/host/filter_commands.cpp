#include "access/subject.hpp"
#include "console/text.hpp"
#include "host/host_impl.hpp"

namespace tb {
namespace {

constexpr std::size_t max_rules_listed = 1000;

Result<FilterSide> parse_side(std::string_view word) {
  if (console::lower_case(word) == "clients") return FilterSide::clients;
  if (console::lower_case(word) == "servers") return FilterSide::servers;
  return fail("the side is clients or servers, not " + quote(word));
}

bool is_time_of_day(std::string_view word) {
  return word.find(':') <= 2 && word.find_first_not_of(":0123456789") == std::string_view::npos;
}

/// The `[TIME] [NOTE...]` of a rule. A time that strayed into the note is refused, since the rule would
/// otherwise end at another time than was meant.
Result<> read_terms(Console::Arguments terms, FilterRule& rule) {
  const bool is_timed = !terms.empty() && terms[0].find_first_of("-0123456789") == 0;
  for (const std::string& word : terms.subspan(is_timed ? 1 : 0))
    rule.note.append(rule.note.empty() ? "" : " ").append(word);

  if (!is_timed) {
    const std::string last_word = rule.note.substr(rule.note.rfind(' ') + 1);
    if (!parse_expiry(last_word, wall_now())) return {};
    return fail(quote(last_word) + " looks like a time, which goes before the note");
  }
  const Result<WallTime> until = parse_expiry(terms[0], wall_now());
  if (!until) return fail(until.error());
  rule.until = *until;
  const bool is_bare_date =
      terms[0].find('-') != std::string::npos && terms[0].find(':') == std::string::npos;
  const std::string first_word = rule.note.substr(0, rule.note.find(' '));
  if (!is_bare_date || !is_time_of_day(first_word)) return {};
  return fail(quote(first_word) +
              " would begin the note; a date and time is one word, as in 2031-05-17T09:30:00Z");
}

std::string rule_line(FilterSide side, const FilterRule& rule) {
  return (side == FilterSide::clients ? "clients " : "servers ") + to_string(rule) + "\n";
}

Console::Output list_rules(const Filters& filters, const std::string& part) {
  const WallTime now = wall_now();
  std::string lines;
  std::size_t count = 0;
  for (const FilterSide side : {FilterSide::clients, FilterSide::servers}) {
    for (const FilterRule& rule : filters.of(side).rules()) {
      const std::string line = rule_line(side, rule);
      if (rule.expired(now) || line.find(part) == std::string::npos) continue;
      if (++count > max_rules_listed) return lines + "and more; give a PART to look for";
      lines += line;
    }
  }
  return count == 0 ? "no rules" : lines;
}

}  // namespace

void Host::Impl::add_filter_commands() {
  using Action = FilterRule::Action;

  console.add({"ban", "WHO [TIME] [NOTE...]",
               "Rejects a player's key and address, or a key, address or range", [this](Arguments arguments) {
                 return subjects_of(arguments[0]).and_then([&](const std::vector<FilterSubject>& subjects) {
                   return add_rules(FilterSide::clients, Action::reject, subjects, arguments.subspan(1));
                 });
               }});
  console.add({"unban", "SUBJECT", "Removes the rule for a client's key, address or range",
               [this](Arguments arguments) { return remove_rule(FilterSide::clients, arguments[0]); }});

  for (const Action action : {Action::accept, Action::reject}) {
    const std::string name = action == Action::accept ? "accept" : "reject";
    console.add({name, "SIDE SUBJECT [TIME] [NOTE...]", "Adds a rule to " + name + " some clients or servers",
                 [this, action](Arguments arguments) {
                   return parse_side(arguments[0]).and_then([&](FilterSide side) {
                     return parse_filter_subject(arguments[1]).and_then([&](const FilterSubject& subject) {
                       return add_rules(side, action, {&subject, 1}, arguments.subspan(2));
                     });
                   });
                 }});
  }
  console.add({"forget", "SIDE SUBJECT", "Removes a rule", [this](Arguments arguments) {
                 return parse_side(arguments[0]).and_then([&](FilterSide side) {
                   return remove_rule(side, arguments[1]);
                 });
               }});
  console.add(
      {"filters", "[PART]", "Shows the rules, or those with PART in them", [this](Arguments arguments) {
         // Spelling out a long list takes many ticks' time.
         console.answer_after(std::async(std::launch::async, list_rules, gate_.filters(),
                                         arguments.empty() ? "" : arguments[0]));
         return Output();
       }});
}

Result<std::vector<FilterSubject>> Host::Impl::subjects_of(const std::string& who) const {
  const Result<ClientInfo> player = find_player(who);
  const Result<FilterSubject> subject = parse_filter_subject(who);
  if (player && subject)
    return fail(quote(who) + " is also a player's name; give a seat, or use `reject clients`");
  if (subject) return std::vector{*subject};
  if (!player) return fail(player.error().message + ", and " + subject.error().message);
  if (player->address.family == Address::Family::local)
    return fail("that is one of the server's own bots; use `kick`");
  // Both, since a new key costs nothing and a new address little.
  return std::vector<FilterSubject>{player->key, access::household_of(player->address)};
}

Console::Output Host::Impl::add_rules(FilterSide side, FilterRule::Action action,
                                      std::span<const FilterSubject> subjects, Arguments terms) {
  FilterRule rule{action, {}};
  if (const Result<> read = read_terms(terms, rule); !read) return fail(read.error());

  std::string lines;
  Result<> outcome;
  for (const FilterSubject& subject : subjects) {
    rule.subject = subject;
    const FilterRule* old = gate_.filters().of(side).find(subject);
    const std::string replaced =
        old != nullptr && !old->expired(wall_now()) ? "  in place of: " + to_string(*old) + "\n" : "";
    if (Result<> added = answer_once_saved(gate_.add(side, rule)); !added) outcome = added;
    lines += rule_line(side, rule) + replaced;
  }
  remove_rejected();
  if (!gate_.is_saved()) lines += "not saved, since there is no state folder";
  return outcome.map([&] { return lines; });
}

Console::Output Host::Impl::remove_rule(FilterSide side, const std::string& subject) {
  return parse_filter_subject(subject)
      .and_then([&](const FilterSubject& parsed) { return answer_once_saved(gate_.remove(side, parsed)); })
      .map([&] { return "removed the rule for " + subject; });
}

Result<> Host::Impl::answer_once_saved(Result<host::Gate::Saving> edit) {
  if (!edit) return fail(edit.error());
  if (edit->valid()) console.answer_after(std::move(*edit));
  return {};
}

}  // namespace tb
