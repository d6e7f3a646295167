#include "tools/lab/step_faults.hpp"

#include <fmt/format.h>

#include "tools/lab/gaps.hpp"
#include "tools/lab/step_runner.hpp"

namespace tb {
namespace {

using StepFaults = std::vector<StepFault>;

/// A member is blamed only if the result follows it this many times running, which chance will not do.
constexpr int confirmations = 16;

void add_field_differences(const Specimen& a, const Specimen& b, StepFaults& faults) {
  const Layout& layout = a.type->exact;
  const Codes first = scalars_of(Codes(a.record));
  const Codes second = scalars_of(Codes(b.record));
  for (const FieldLayout& field : layout.fields) {
    if (!field.differs(first, second)) continue;
    faults.push_back({.where = field.name,
                      .example = fmt::format("{}, then {}", layout.format(field, first).view(),
                                             layout.format(field, second).view())});
  }
}

std::string name_life(Codes record) {
  return fmt::format("{} at generation {}", is_live(record) ? "live" : "vacant", generation_of(record));
}

std::string name_events(std::span<const Specimen> events) {
  std::vector<std::string_view> names;
  for (const Specimen& event : events) names.emplace_back(event.type->name);
  return names.empty() ? "none" : fmt::to_string(fmt::join(names, " and "));
}

/// Empty only if the two are equal.
StepFaults differences_between(const StepOutcome& a, const StepOutcome& b) {
  StepFaults faults;
  for (std::size_t i = 0; i < a.entities.size(); ++i) {
    const Specimen& first = a.entities[i];
    const Specimen& second = b.entities[i];
    if (first.record[0] == second.record[0]) {
      add_field_differences(first, second, faults);
    } else {
      faults.push_back({.where = "the spawning of " + first.type->name,
                        .example = name_life(first.record) + ", then " + name_life(second.record)});
    }
  }
  if (std::ranges::equal(a.events, b.events, {}, &Specimen::type, &Specimen::type)) {
    for (std::size_t i = 0; i < a.events.size(); ++i) add_field_differences(a.events[i], b.events[i], faults);
  } else {
    faults.push_back({.where = "the list of events",
                      .example = name_events(a.events) + ", then " + name_events(b.events)});
  }
  return faults;
}

void add_undescribed_changes(std::span<const std::byte> before, const Specimen& after, StepFaults& faults) {
  if (after.bytes.empty()) return;
  for (const Gap& gap : gaps_in(*after.type)) {
    for (std::size_t at = gap.first; at < gap.end; ++at) {
      if (before[at] == after.bytes[at] || may_be_padding(*after.type, gap, at)) continue;
      faults.push_back({StepFault::Kind::changes_undescribed, name_of(*after.type, gap),
                        fmt::format("byte {} went from {} to {}", at, std::to_integer<int>(before[at]),
                                    std::to_integer<int>(after.bytes[at]))});
      break;
    }
  }
}

void add_server_field_changes(const Specimen& before, const Specimen& after, StepFaults& faults) {
  const Layout& layout = before.type->exact;
  const Codes first = scalars_of(Codes(before.record));
  const Codes second = scalars_of(Codes(after.record));
  for (const FieldLayout& field : layout.fields) {
    if (!field.is_set_by_server || !field.differs(first, second)) continue;
    faults.push_back({StepFault::Kind::changes_server_field, field.name,
                      fmt::format("it went from {} to {}", layout.format(field, first).view(),
                                  layout.format(field, second).view())});
  }
}

/// What the step made anew is held against the type's defaults.
StepFaults undescribed_changes(const OwnState& before, const StepOutcome& after) {
  StepFaults faults;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const bool is_new = before[i].record[0] != after.entities[i].record[0];
    // A new proxy is a copy of the server's entity, undescribed members and all.
    if (is_new && before[i].type->has_proxies()) continue;
    add_undescribed_changes(is_new ? before[i].type->prototype : before[i].bytes, after.entities[i], faults);
    // A claim takes a proxy over with the fields as the server has them.
    if (!is_new && !before[i].type->has_proxies())
      add_server_field_changes(before[i], after.entities[i], faults);
  }
  for (const Specimen& event : after.events) add_undescribed_changes(event.type->prototype, event, faults);
  return faults;
}

/// As a client rebuilds it from a snapshot. Unlike random bytes, defaults are values that the game must bear.
OwnState described_part_of(OwnState state) {
  for (Specimen& entity : state) {
    if (entity.bytes.empty()) continue;
    entity.bytes = entity.type->prototype;
    entity.type->exact.unpack(scalars_of(Codes(entity.record)), entity.bytes.data());
  }
  return state;
}

/// Gives the twin the server's undescribed bytes, a gap at a time, and blames each that changes its result.
StepFaults undescribed_reads(StepRunner& runner, const Game& twin, const OwnState& servers) {
  StepFaults faults;
  OwnState state = described_part_of(servers);
  StepOutcome without = runner.rehearse(twin, state);
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (state[i].bytes.empty()) continue;
    for (const Gap& gap : gaps_in(*state[i].type)) {
      std::ranges::copy(gap.of(servers[i].bytes), gap.of(state[i].bytes).begin());
      StepOutcome with = runner.rehearse(twin, state);
      if (const StepFaults effects = differences_between(with, without); !effects.empty()) {
        faults.push_back(
            {StepFault::Kind::reads_undescribed, name_of(*state[i].type, gap),
             fmt::format("with it and without, {} was {}", effects[0].where, effects[0].example)});
      }
      without = std::move(with);
    }
  }
  return faults;
}

/// Compares the real run with two by the twin, which starts from what a client would have.
StepFaults unrepeatable_results(StepRunner& runner, const Game& twin, const OwnState& servers,
                                const StepOutcome& real) {
  const OwnState clients = described_part_of(servers);
  const StepOutcome predicted = runner.rehearse(twin, clients);
  // Two instances that each count their own steps keep in step with each other, unless one is run twice.
  if (const StepOutcome replayed = runner.rehearse(twin, clients); replayed != predicted)
    return differences_between(predicted, replayed);
  if (predicted == real) return {};

  for (int round = 0; round < confirmations; ++round) {
    if (runner.rehearse(twin, servers) != real || runner.rehearse(twin, clients) != predicted)
      return differences_between(real, predicted);
  }
  return undescribed_reads(runner, twin, servers);
}

}  // namespace

std::vector<StepFault> run_and_find_faults(Step& step, const Game& game, const Game& twin) {
  StepRunner runner(step);
  const OwnState before = runner.state();
  const StepOutcome real = runner.perform(game);
  StepFaults faults = undescribed_changes(before, real);
  std::ranges::move(unrepeatable_results(runner, twin, before, real), std::back_inserter(faults));
  return faults;
}

}  // namespace tb
