#include "access/filter_file.hpp"

#include <algorithm>
#include <map>
#include <tickback/files.hpp>

#include "access/subject.hpp"
#include "access/text.hpp"
#include "access/wall_time.hpp"
#include "console/heading.hpp"
#include "console/text.hpp"

namespace tb {
namespace access {
namespace {

constexpr std::string_view filters_kind = "filters";
constexpr std::size_t max_filter_lines = 4 * Filter::max_rules;

/// Reads the words that follow the side.
Result<FilterRule> parse_rule(std::span<const std::string_view> words, std::string_view note) {
  if (words.size() < 2) return fail("a rule is: clients|servers accept|reject SUBJECT [until TIME] [# note]");
  const std::string action = console::lower_case(words[0]);
  if (action != "accept" && action != "reject") {
    return fail("expected accept or reject, not " + console::echo(words[0]));
  }
  const Result<FilterSubject> subject = parse_filter_subject(words[1]);
  if (!subject) return fail(subject.error());
  FilterRule rule{.action = action == "accept" ? FilterRule::Action::accept : FilterRule::Action::reject,
                  .subject = *subject,
                  .note = tidy_note(note)};
  if (words.size() == 2) return rule;
  if (words.size() != 4 || console::lower_case(words[2]) != "until") {
    return fail("only \"until TIME\" and \"# note\" may follow " + console::echo(words[1]));
  }
  const Result<WallTime> until = parse_wall_time(words[3]);
  if (!until) return fail(until.error());
  rule.until = *until;
  return rule;
}

}  // namespace

std::string tidy_note(std::string_view note) {
  std::string line(trimmed(note));
  std::ranges::replace_if(
      line, [](char c) { return c == '\n' || c == '\t'; }, ' ');
  return std::string(trimmed(console::plain_text(line, FilterRule::max_note_size)));
}

std::string FilterFile::blank() {
  return console::heading(filters_kind) +
         "\n"
         "# clients|servers accept|reject SUBJECT [until 2031-05-17T09:30:00Z] [# note]\n"
         "# SUBJECT is an address, a range, a key, other-addresses or other-keys. The narrowest rule wins.\n";
}

Result<FilterFile::Line> FilterFile::parse_line(std::string_view text) {
  std::string_view note = text;
  const std::vector<std::string_view> words = words_of(take_until(note, '#'));
  if (words.empty()) return Line{std::string(text)};
  const std::string side = console::lower_case(words[0]);
  if (side != "clients" && side != "servers") {
    return fail("expected clients or servers, not " + console::echo(words[0]));
  }
  Result<FilterRule> rule = parse_rule(std::span(words).subspan(1), note);
  if (!rule) return fail(rule.error());
  return Line{std::string(text), side == "clients" ? FilterSide::clients : FilterSide::servers,
              std::move(*rule)};
}

Result<FilterFile> FilterFile::parse(std::string_view text, std::string_view name) {
  FilterFile file;
  file.name_ = name;
  bool headed = false;
  for (int number = 1; !text.empty(); ++number) {
    if (file.lines_.size() == max_filter_lines)
      return files::fail_at(name, number, "the file has more than 400000 lines");
    const std::string_view whole = take_until(text, '\n');
    const std::string_view content = trimmed(whole.substr(0, whole.find('#')));
    const bool is_heading = !headed && !content.empty();
    Result<Line> line =
        is_heading
            ? console::check_heading(content, filters_kind).map([&] { return Line{std::string(whole)}; })
            : parse_line(whole);
    if (!line) return files::fail_at(name, number, line.error().message);
    file.lines_.push_back(std::move(*line));
    headed = headed || is_heading;
  }
  // An empty file is more likely cut short than meant, and taking it would lift every ban.
  if (!headed) return files::fail_at(name, 1, console::check_heading({}, filters_kind).error().message);
  return file.check_agreement().map([&] { return std::move(file); });
}

Result<> FilterFile::check_agreement() const {
  using Seen = std::map<FilterSubject, std::pair<int, const FilterRule*>, SubjectOrder>;
  std::array<Seen, 2> seen;
  int number = 0;
  for (const auto& [text, side, rule] : lines_) {
    ++number;
    if (!rule) continue;
    const auto [first_number, first] =
        seen[static_cast<std::size_t>(side)].try_emplace(rule->subject, number, &*rule).first->second;
    if (first->action != rule->action || first->until != rule->until) {
      return files::fail_at(name_, number,
                            "line " + std::to_string(first_number) + " has another rule for " +
                                to_string(rule->subject) + "; keep one of the two");
    }
  }
  return {};
}

void FilterFile::add(FilterSide side, const FilterRule& rule) {
  remove(side, rule.subject);
  lines_.push_back({(side == FilterSide::clients ? "clients " : "servers ") + to_string(rule), side, rule});
}

bool FilterFile::remove(FilterSide side, const FilterSubject& subject) {
  return std::erase_if(lines_, [&](const Line& line) {
           return line.rule && line.side == side && line.rule->subject == subject;
         }) > 0;
}

std::size_t FilterFile::remove_expired(WallTime now) {
  return std::erase_if(lines_, [&](const Line& line) { return line.rule && line.rule->expired(now); });
}

Result<Filters> FilterFile::filters() const {
  Filters filters;
  for (const FilterSide side : {FilterSide::clients, FilterSide::servers}) {
    std::vector<FilterRule> rules;
    for (const Line& line : lines_) {
      if (line.rule && line.side == side) rules.push_back(*line.rule);
    }
    if (const Result<> added = filters.of(side).add(rules); !added) {
      return fail(name_ + ": " + added.error().message);
    }
  }
  return filters;
}

std::string FilterFile::text() const {
  std::string text;
  for (const Line& line : lines_) text.append(line.text) += '\n';
  return text;
}

}  // namespace access

std::string to_string(const FilterRule& rule) {
  std::string text =
      (rule.action == FilterRule::Action::accept ? "accept " : "reject ") + to_string(rule.subject);
  if (rule.until) text += " until " + to_string(*rule.until);
  const std::string note = access::tidy_note(rule.note);
  return note.empty() ? text : text + " # " + note;
}

Result<Filters> access::parse_filters(std::string_view text, std::string_view name) {
  return access::FilterFile::parse(text, name).and_then(&access::FilterFile::filters);
}

}  // namespace tb
