#pragma once

#include <memory>
#include <tickback/result.hpp>
#include <tickback/server.hpp>

namespace tb {

/// The demo that a lab writes without being asked in code, so that any program's run can be inspected.
class LabRecording {
 public:
  virtual ~LabRecording() = default;

  /// Null unless the environment variable TICKBACK_RECORD_LABS names a folder. Otherwise it starts the first
  /// of lab-1.tbd, lab-2.tbd and so on that is not there yet.
  [[nodiscard]] static Result<std::unique_ptr<LabRecording>> start_if_asked(Server& server);
};

}  // namespace tb
