#pragma once

#include <string>
#include <tickback/export.hpp>
#include <tickback/lab.hpp>
#include <tickback/shots.hpp>
#include <tickback/step_check.hpp>
#include <vector>

namespace tb {

/// What goes on a lab's page. All text is escaped.
struct LabReport {
  struct Fact {
    std::string name, value;
  };

  /// One run's shots, such as those under one kind of rewinding.
  struct Shots {
    std::string name;
    ShotTotals totals;
  };

  std::string title;
  std::vector<Fact> facts;  ///< How the match was set up.
  LabResults results;
  std::vector<Shots> shots;  ///< If it is empty, those of `results` are shown.
  /// A typical target about the origin, drawn as seen along +x behind the shots.
  std::vector<Hitbox> target;
  std::optional<StepFindings> steps = std::nullopt;  ///< Set only if a StepCheck ran.
};

/// One self-contained HTML page, with no scripts.
[[nodiscard]] TB_API std::string to_html(const LabReport& report);

}  // namespace tb
