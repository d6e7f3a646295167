#include <filesystem>
#include <tickback/state_folder.hpp>

#include "cli/operations.hpp"

namespace cli {
namespace {

struct FilterOptions {
  std::string state_dir, side, subject, note;
  std::optional<std::string> until;
};

struct FilterTarget {
  tb::StateFolder folder;
  tb::FilterSide side;
  tb::FilterSubject subject;
};

/// A mistyped folder must not be created, since nothing would read the rules in it.
tb::Result<tb::StateFolder> existing_folder(const std::string& path) {
  if (std::error_code error; !std::filesystem::exists(path, error) && !error) {
    return tb::fail(path + ": there is no such state folder");
  }
  return tb::StateFolder::open(path);
}

tb::Result<FilterTarget> target_of(const FilterOptions& options) {
  if (options.side != "clients" && options.side != "servers") {
    return tb::fail("the side is clients or servers, not \"" + options.side + '"');
  }
  const tb::Result<tb::FilterSubject> subject = tb::parse_filter_subject(options.subject);
  if (!subject) return tb::fail(subject.error());
  const tb::Result<tb::StateFolder> folder = existing_folder(options.state_dir);
  if (!folder) return tb::fail(folder.error());
  return FilterTarget{*folder, options.side == "clients" ? tb::FilterSide::clients : tb::FilterSide::servers,
                      *subject};
}

tb::Result<tb::Filters> filters_in(tb::StateFolder folder) {
  tb::Filters filters;
  return folder.refresh(filters).map([&](bool /*changed*/) { return filters; });
}

tb::Result<> list_rules(const FilterOptions& options, Summary& summary) {
  const tb::Result<tb::Filters> filters = existing_folder(options.state_dir).and_then(filters_in);
  if (!filters) return tb::fail(filters.error());
  const tb::WallTime now = tb::wall_now();
  for (const tb::FilterSide side : {tb::FilterSide::clients, tb::FilterSide::servers}) {
    std::vector<std::string> lines;
    for (const tb::FilterRule& rule : filters->of(side).rules()) {
      if (!rule.expired(now)) lines.push_back(to_string(rule));
    }
    summary.add(side == tb::FilterSide::clients ? "clients" : "servers", lines);
  }
  return {};
}

tb::Result<> add_rule(const FilterOptions& options, tb::FilterRule::Action action, Summary& summary) {
  const tb::Result<FilterTarget> target = target_of(options);
  if (!target) return tb::fail(target.error());
  tb::FilterRule rule{.action = action, .subject = target->subject, .note = options.note};
  if (options.until) {
    const tb::Result<tb::WallTime> until =
        from_flag("--until", tb::parse_expiry(*options.until, tb::wall_now()));
    if (!until) return tb::fail(until.error());
    rule.until = *until;
  }
  const tb::Result<tb::Filters> before = filters_in(target->folder);
  if (!before) return tb::fail(before.error());
  if (tb::Result<> added = target->folder.add_rule(target->side, rule); !added) return added;
  summary.add("added", options.side + ' ' + to_string(rule));
  const tb::FilterRule* old = before->of(target->side).find(rule.subject);
  if (old != nullptr && !old->expired(tb::wall_now()))
    summary.add("replaced", options.side + ' ' + to_string(*old));
  return {};
}

tb::Result<> remove_rule(const FilterOptions& options, Summary& summary) {
  const tb::Result<FilterTarget> target = target_of(options);
  if (!target) return tb::fail(target.error());
  const tb::Result<bool> removed = target->folder.remove_rule(target->side, target->subject);
  if (!removed) return tb::fail(removed.error());
  const std::string subject = to_string(target->subject);
  if (!*removed) {
    return tb::fail(target->folder.filters_path() + ": no rule for " + options.side + " names " + subject);
  }
  summary.add("removed", options.side + ' ' + subject);
  return {};
}

tb::Result<> prune_rules(const FilterOptions& options, Summary& summary) {
  return existing_folder(options.state_dir)
      .and_then([](const tb::StateFolder& folder) { return folder.remove_expired_rules(tb::wall_now()); })
      .map([&](std::size_t count) { summary.add("removed", std::uint64_t{count}); });
}

}  // namespace

void add_filter(const Command& program) {
  auto& options = program.keep<FilterOptions>();
  const Command filter =
      program.add("filter", "Shows and changes the accept and reject lists in a state folder");
  const auto add = [&](const std::string& name, const std::string& help, Command::Action action) {
    const Command command = filter.add(name, help, std::move(action));
    command.text({"--state-dir", "DIR", "Of a master or a server, which may be running", true},
                 options.state_dir);
    command.json_flag();
    return command;
  };
  const auto add_target = [&](const Command& command) {
    command.text({"side", "clients|servers", "Whose packets the rule is about", true}, options.side);
    command.text({"subject", "SUBJECT", "An address, a range, a key, other-addresses or other-keys", true},
                 options.subject);
  };
  const auto add_action = [&](const std::string& name, const std::string& help,
                              tb::FilterRule::Action action) {
    const Command command =
        add(name, help, [&options, action](Summary& summary) { return add_rule(options, action, summary); });
    add_target(command);
    command.text({"--until", "WHEN", "Such as 30m, 12h, 7d or 2031-05-17T09:30:00Z. Default: for good"},
                 [&](const std::string& text) { options.until = text; });
    command.text({"--note", "TEXT", "Kept beside the rule"}, options.note);
  };
  add("list", "Shows the rules in force", [&](Summary& summary) { return list_rules(options, summary); });
  add_action("accept", "Lets a subject in, whatever wider rules say", tb::FilterRule::Action::accept);
  add_action("reject", "Keeps a subject out, whatever wider rules say", tb::FilterRule::Action::reject);
  add_target(add("remove", "Deletes a subject's rule",
                 [&](Summary& summary) { return remove_rule(options, summary); }));
  add("prune", "Deletes the rules that have expired",
      [&](Summary& summary) { return prune_rules(options, summary); });
}

}  // namespace cli
