#include <algorithm>

#include "base/ascii.hpp"
#include "hosting/access/filter_file.hpp"
#include "hosting/access/subject.hpp"
#include "hosting/host/host_impl.hpp"

namespace tb {
namespace {

constexpr std::size_t max_rules_listed = 1000;
constexpr std::string_view replace_option = "--replace";

Result<FilterSide> parse_side(std::string_view word) {
  if (lower_case(word) == "clients") return FilterSide::clients;
  if (lower_case(word) == "servers") return FilterSide::servers;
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

/// Removes `--replace` from among a command's arguments, or from the end of its note.
bool take_replace_option(std::vector<std::string>& words) {
  if (std::erase(words, replace_option) > 0) return true;
  if (!words.back().ends_with(" " + std::string(replace_option))) return false;
  words.back().erase(words.back().rfind(' '));
  return true;
}

/// Whether adding `rule` would only repeat one of `rules`.
bool repeats(const FilterRule& rule, std::span<const FilterRule> rules) {
  return std::ranges::any_of(rules, [&](const FilterRule& old) {
    return old.action == rule.action && old.until == rule.until &&
           (rule.note.empty() || old.note == rule.note);
  });
}

/// The `reject` among `rules` that a plain `accept` would displace or override, or null.
const FilterRule* reject_against(const FilterEdit& edit, std::span<const FilterRule> rules) {
  if (edit.kind != FilterEdit::Kind::add || edit.rule.action != FilterRule::Action::accept) return nullptr;
  const auto found = std::ranges::find_if(rules, [now = wall_now()](const FilterRule& rule) {
    return rule.action == FilterRule::Action::reject && !rule.expired(now);
  });
  return found != rules.end() ? &*found : nullptr;
}

/// Says what became of the new rule, and of those that its subject had.
std::string outcome_of(const FilterEdit& edit, std::span<const FilterRule> before,
                       std::span<const FilterRule> after) {
  const bool is_added = after.back().until == edit.rule.until;
  std::string lines = (is_added ? "" : "not added: ") + access::rule_line(edit.side, edit.rule) + "\n";
  for (const FilterRule& old : before) {
    if (old.expired(wall_now()) || (is_added && old == after.back())) continue;
    const char* fate =
        is_added ? "back when that expires" : "the longer rule stays, unless you add --replace";
    if (std::ranges::find(after, old) == after.end()) fate = is_added ? "in place of" : "ended early";
    lines += "  " + std::string(fate) + ": " + to_string(old) + "\n";
  }
  return lines;
}

/// Whether a new rule for `subject` would apply to the client, with no narrower one in `filter` to override
/// it.
bool would_decide(const FilterSubject& subject, const ClientInfo& client, const Filter& filter) {
  if (const auto* key = std::get_if<PublicKey>(&subject)) return *key == client.key;
  const FilterRule* old = subject == FilterSubject(OtherPeers::keys)
                              ? filter.match(client.key, wall_now())
                              : filter.match(client.address, wall_now());
  const auto* range = std::get_if<AddressRange>(&subject);
  if (range == nullptr) return old == nullptr || old->subject == subject;
  const auto* old_range = old != nullptr ? std::get_if<AddressRange>(&old->subject) : nullptr;
  return range->family == client.address.family &&
         access::range_around(client.address, range->bits) == *range &&
         (old_range == nullptr || old_range->bits <= range->bits);
}

Console::Output list_rules(const access::FilterOverlay& edited, const std::string& part) {
  const Result<Filters> filters = edited.merged();
  if (!filters) return fail(filters.error());
  const WallTime now = wall_now();
  std::string lines;
  std::size_t count = 0;
  for (const FilterSide side : {FilterSide::clients, FilterSide::servers}) {
    for (const FilterRule& rule : filters->of(side).rules()) {
      const std::string line = access::rule_line(side, rule) + "\n";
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

  console.add({"ban", "[--replace] WHO [TIME] [NOTE...]",
               "Rejects a player's key and unshared address, or a key, address or range",
               [this](Arguments arguments) {
                 return ban({arguments.begin(), arguments.end()});
               }});
  console.add(
      {"unban", "SUBJECT", "Lifts the ban on a client's key, address or range", [this](Arguments arguments) {
         return remove_rules(FilterEdit::Kind::remove_action, FilterSide::clients, arguments[0]);
       }});

  for (const Action action : {Action::accept, Action::reject}) {
    const std::string name = action == Action::accept ? "accept" : "reject";
    console.add({name, "[--replace] SIDE SUBJECT [TIME] [NOTE...]",
                 "Adds a rule to " + name + " some clients or servers", [this, action](Arguments arguments) {
                   return add_rule(action, {arguments.begin(), arguments.end()});
                 }});
  }
  console.add({"forget", "SIDE SUBJECT", "Removes a subject's rules", [this](Arguments arguments) {
                 return parse_side(arguments[0]).and_then([&](FilterSide side) {
                   return remove_rules(FilterEdit::Kind::remove, side, arguments[1]);
                 });
               }});
  console.add(
      {"filters", "[PART]", "Shows the rules, or those with PART in them", [this](Arguments arguments) {
         // Spelling out a long list takes many ticks' time.
         console.answer_after(std::async(std::launch::async, list_rules, access_control_.edited(),
                                         arguments.empty() ? "" : arguments[0]));
         return Output();
       }});
}

std::string Host::Impl::names_of(const std::function<bool(const ClientInfo&)>& picks) const {
  std::string names;
  for (const ClientId id : match_ ? match_->server.clients() : std::span<const ClientId>()) {
    const ClientInfo client = match_->server.info(id);
    // A client that has ended is leaving already, and no rule applies to one in this process.
    if (client.ended || client.address.family == Address::Family::local || !picks(client)) continue;
    names += (names.empty() ? "" : ", ") + quote(describe(client).name);
  }
  return names;
}

Console::Output Host::Impl::ban(std::vector<std::string> words) {
  if (words[0] == replace_option && find_player(replace_option))
    return fail("--replace is also a player's name; give a seat, or put the option last");
  const auto kind = take_replace_option(words) ? FilterEdit::Kind::replace : FilterEdit::Kind::add;
  if (words.empty()) return fail("say whom to ban");
  const Result<ClientInfo> player = find_player(words[0]);
  const Result<FilterSubject> subject = parse_filter_subject(words[0]);
  if (player && subject)
    return fail(quote(words[0]) + " is also a player's name; give a seat, or use `reject clients`");
  if (!player && !subject) return fail(player.error().message + ", and " + subject.error().message);
  const FilterEdit edit{kind, FilterSide::clients, {}};
  const Arguments terms = Arguments(words).subspan(1);
  return player ? ban_player(*player, edit, terms) : add_rules(edit, {&*subject, 1}, terms);
}

Console::Output Host::Impl::ban_player(const ClientInfo& player, const FilterEdit& edit, Arguments terms) {
  if (player.address.family == Address::Family::local)
    return fail("that is one of the server's own bots; use `kick`");
  const FilterSubject address = access::source_prefix_of(player.address);
  const std::string others = names_of([&](const ClientInfo& client) {
    return client.key != player.key && FilterSubject(access::source_prefix_of(client.address)) == address;
  });
  // A new key costs nothing, so the address is banned too, unless that would remove someone else.
  std::vector<FilterSubject> subjects{player.key};
  if (others.empty()) subjects.push_back(address);
  const std::string place = to_string(address);
  const std::string note = others.empty()
                               ? "the address " + place + " is banned too, since nobody else plays from it"
                               : "the address " + place + " is not banned, since it is shared with " +
                                     others + "; a new key can join from it until you `ban " + place + "`";
  return add_rules(edit, subjects, terms).map([&](const std::string& lines) { return note + "\n" + lines; });
}

Console::Output Host::Impl::add_rule(FilterRule::Action action, std::vector<std::string> words) {
  const auto kind = take_replace_option(words) ? FilterEdit::Kind::replace : FilterEdit::Kind::add;
  if (words.size() < 2) return fail("give a side and a subject");
  return parse_side(words[0]).and_then([&](FilterSide side) {
    return parse_filter_subject(words[1]).and_then([&](const FilterSubject& subject) {
      return add_rules({kind, side, {action, subject}}, {&subject, 1}, Arguments(words).subspan(2));
    });
  });
}

Console::Output Host::Impl::add_rules(FilterEdit edit, std::span<const FilterSubject> subjects,
                                      Arguments terms) {
  if (const Result<> read = read_terms(terms, edit.rule); !read) return fail(read.error());
  const std::string removed = names_of([&](const ClientInfo& client) {
    return edit.side == FilterSide::clients && edit.rule.action == FilterRule::Action::reject &&
           std::ranges::any_of(subjects, [&](const FilterSubject& subject) {
             return would_decide(subject, client, access_control_.filters().clients);
           });
  });
  std::string lines = removed.empty() ? "" : "removed " + removed + "\n";
  for (const FilterSubject& subject : subjects) {
    edit.rule.subject = subject;
    Output outcome = match_ && !console.in_file() ? add_and_report(edit) : add_from_file(edit);
    if (!outcome) return outcome;
    lines += *outcome;
  }
  return !match_ || access_control_.is_saved() ? lines : lines + "not saved, since there is no state folder";
}

Console::Output Host::Impl::add_and_report(const FilterEdit& edit) {
  return edit_rules(edit).map([&](const access::SubjectRules& before) {
    return outcome_of(edit, before, access_control_.edited().rules_for(edit.side, edit.rule.subject));
  });
}

/// A file may be older than a ban, so its `accept` lifts none unless it says `--replace`.
Console::Output Host::Impl::add_from_file(const FilterEdit& edit) {
  const std::span<const FilterRule> rules = access_control_.edited().rules_for(edit.side, edit.rule.subject);
  const std::string line = access::rule_line(edit.side, edit.rule);
  if (const FilterRule* reject = reject_against(edit, rules)) {
    log({"an accept in a file does not lift a ban; use unban, or add --replace",
         {{"rule", line}, {"ban", to_string(*reject)}},
         LogLevel::warning});
    Output answer =
        "not in force: " + line + "\n  the ban stays, unless you add --replace: " + to_string(*reject) + "\n";
    // A start-up rule waits underneath the ban, and applies once that has ended.
    return match_ ? answer : edit_rules(edit).and_then([&](const auto& /*before*/) { return answer; });
  }
  // Running the start-up config again must not store its rules.
  if (match_ && edit.kind == FilterEdit::Kind::add && repeats(edit.rule, rules)) return line + "\n";
  return add_and_report(edit);
}

Console::Output Host::Impl::remove_rules(FilterEdit::Kind kind, FilterSide side, const std::string& subject) {
  const Result<FilterSubject> parsed = parse_filter_subject(subject);
  if (!parsed) return fail(parsed.error());
  const std::span<const FilterRule> rules = access_control_.edited().rules_for(side, *parsed);
  if (rules.empty()) return fail("no rule is about just " + to_string(*parsed) + "; see `filters`");
  // With no ban to lift, `unban` removes the rule that there is.
  if (std::ranges::count(rules, FilterRule::Action::reject, &FilterRule::action) == 0)
    kind = FilterEdit::Kind::remove;

  return edit_rules({kind, side, {FilterRule::Action::reject, *parsed}}).map([&](const auto& /*before*/) {
    std::string lines = "removed the rule for " + subject;
    for (const FilterRule& rule : access_control_.edited().rules_for(side, *parsed)) {
      if (!rule.expired(wall_now())) lines += "\n  this one stays: " + to_string(rule);
    }
    return lines;
  });
}

Result<access::SubjectRules> Host::Impl::edit_rules(const FilterEdit& edit) {
  const std::span<const FilterRule> rules = access_control_.edited().rules_for(edit.side, edit.rule.subject);
  access::SubjectRules before(rules.begin(), rules.end());
  if (const Result<> edited = access_control_.edit(edit); !edited) return fail(edited.error());
  if (!match_) return before;  // Start-up rules are not saved.
  has_unanswered_edits_ = true;
  // At the end, so that all the lines of a file are merged and saved together.
  console.answer_at_end([this] {
    return std::exchange(has_unanswered_edits_, false) ? access_control_.submit() : std::future<Output>();
  });
  return before;
}

}  // namespace tb
