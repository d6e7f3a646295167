#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tickback/step_check.hpp>

#include "tools/lab/step_faults.hpp"

namespace tb {
namespace {

std::string_view complaint_of(StepFault::Kind kind) {
  switch (kind) {
    case StepFault::Kind::changes_undescribed: return "is changed but not described";
    case StepFault::Kind::reads_undescribed: return "is read but not described";
    case StepFault::Kind::changes_server_field: return "is changed by a step but set_by_server";
    default: return "is not deterministic";
  }
}

}  // namespace

std::string to_string(const StepFault& fault) {
  return fmt::format("{} {}: {} (client {}, tick {}; {} in all)", fault.where, complaint_of(fault.kind),
                     fault.example, fault.client.seat, fault.tick.number,
                     fault.steps == 1 ? "1 step" : fmt::format("{} steps", fault.steps));
}

void StepCheck::step(Step& step) const {
  ++findings_.steps;
  std::vector<StepFault>& known = findings_.faults;
  std::set<std::ptrdiff_t> counted;
  for (const StepFault& found : run_and_find_faults(step, game_, twin_)) {
    auto fault = std::ranges::find_if(known, [&](const StepFault& other) {
      return other.kind == found.kind && other.where == found.where;
    });
    if (fault == known.end())
      fault = known.insert(fault, {found.kind, found.where, found.example, step.tick(), step.client()});
    if (counted.insert(fault - known.begin()).second) ++fault->steps;
  }
}

Result<> StepCheck::load(Bytes level) {
  // The twin goes first, so that a failure leaves the match on its old level.
  if (&twin_ == &game_) return game_.load(level);
  return twin_.load(level).and_then([&] { return game_.load(level); });
}

void StepCheck::describe(Types& types) const { game_.describe(types); }

void StepCheck::begin(Server& server) { game_.begin(server); }

void StepCheck::join(Server& server, ClientId client) { game_.join(server, client); }

void StepCheck::leave(Server& server, ClientId client, const Disconnect& why) {
  game_.leave(server, client, why);
}

void StepCheck::tick_world(Server& server) { game_.tick_world(server); }

void StepCheck::resolve(Server& server) { game_.resolve(server); }

std::optional<Focus> StepCheck::focus(Server& server, const Viewer& viewer) {
  return game_.focus(server, viewer);
}

float StepCheck::relevance(Server& server, const Viewer& viewer, EntityId entity) {
  return game_.relevance(server, viewer, entity);
}

}  // namespace tb
