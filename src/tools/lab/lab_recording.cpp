#include "tools/lab/lab_recording.hpp"

#include <cstdlib>

#ifdef TICKBACK_LAB_RECORDS
#include <filesystem>
#include <tickback/recorder.hpp>
#endif

namespace tb {
namespace {

#ifdef TICKBACK_LAB_RECORDS

struct RecordingToFile final : LabRecording {
  Recorder recorder;
};

Result<std::unique_ptr<LabRecording>> start_in(const std::string& folder, Server& server) {
  std::string path;
  std::error_code unknown;
  for (int number = 1; path.empty() || std::filesystem::exists(path, unknown); ++number)
    path = folder + "/lab-" + std::to_string(number) + ".tbd";
  auto recording = std::make_unique<RecordingToFile>();
  // A lab runs faster than real time, and should not lose its demo for want of a fast disk.
  if (Result<> started = recording->recorder.start(path, SIZE_MAX); !started) return fail(started.error());
  recording->recorder.attach(server);
  return recording;
}

#else

Result<std::unique_ptr<LabRecording>> start_in(const std::string& /*folder*/, Server& /*server*/) {
  return fail("TICKBACK_RECORD_LABS is set, but this Tickback was built without its demo component");
}

#endif

}  // namespace

Result<std::unique_ptr<LabRecording>> LabRecording::start_if_asked(Server& server) {
  const char* folder = std::getenv("TICKBACK_RECORD_LABS");
  if (folder == nullptr || *folder == '\0') return nullptr;
  return start_in(folder, server);
}

}  // namespace tb
