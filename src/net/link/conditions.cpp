#include <string>
#include <tickback/link.hpp>
#include <utility>

namespace tb {

// Each test of a double is written so that NaN fails it.
Result<> validate(const LinkConditions& conditions) {
  for (const auto& [name, span] : {std::pair{"delay", conditions.delay},
                                   {"jitter", conditions.jitter},
                                   {"reorder_delay", conditions.reorder_delay},
                                   {"queue", conditions.queue}}) {
    if (span < 0s || span > 1h) return fail(std::string(name) + " must be from 0 to one hour");
  }
  for (const auto& [name, chance] : {std::pair{"loss", conditions.loss},
                                     {"burst_chance", conditions.burst_chance},
                                     {"duplicate", conditions.duplicate},
                                     {"reorder_chance", conditions.reorder_chance}}) {
    if (!(chance >= 0 && chance <= 1)) return fail(std::string(name) + " must be a chance from 0 to 1");
  }
  if (!(conditions.burst_length >= 1 && conditions.burst_length <= 1e6)) {
    return fail("burst_length must be from 1 to a million datagrams");
  }
  if (conditions.bytes_per_second != 0 && !(conditions.bytes_per_second >= 100))
    return fail("bytes_per_second must be 0, or at least 100");
  for (std::size_t i = 0; i < conditions.outages.size(); ++i) {
    const Outage& outage = conditions.outages[i];
    if (outage.start >= 0s && outage.length >= 0s) continue;
    const char* field = outage.start < 0s ? "start" : "length";
    return fail("outages[" + std::to_string(i) + "]." + field + " must not be negative");
  }
  return {};
}

}  // namespace tb
