#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "cli/child_process.hpp"
#include "cli/commands.hpp"
#include "cli/output_file.hpp"
#include "cli/standard_streams.hpp"
#include "inspector/page.hpp"
#include "inspector/verdict.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;

/// A new folder that only this user can read, and that goes with this object.
class ScratchFolder {
 public:
  ScratchFolder() : path_((fs::temp_directory_path() / "tickback-inspect-XXXXXX").string()) {
    if (mkdtemp(path_.data()) == nullptr) path_.clear();
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  /// Empty if it could not be made.
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// Runs a program with its labs recording themselves in `folder`, and returns the first one's demo.
tb::Result<std::string> record_run(std::vector<std::string> words, const std::string& folder) {
  if (folder.empty()) return tb::fail("cannot make a temporary folder", tb::Error::Kind::system);
  tb::Result<ChildProcess> child = ChildProcess::start([&] {
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    setenv("TICKBACK_RECORD_LABS", folder.c_str(), 1);
    // Standard output is for the verdict.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    execvp(arguments[0], arguments.data());
    log(fmt::format("cannot run {}: {}", words[0], std::strerror(errno)));
    return 127;
  });
  if (!child) return tb::fail(child.error());
  // A program that fails its own checks, or crashes, is the very one to look into.
  const tb::Result<int> status = child->wait();
  if (!status || *status != 0)
    log(status ? fmt::format("{} exited with {}", words[0], *status) : status.error().message);
  const std::string first = folder + "/lab-1.tbd";
  if (!fs::exists(first))
    return tb::fail(words[0] + " ran no lab, or was built with a Tickback that cannot record one");
  if (fs::exists(folder + "/lab-2.tbd"))
    log("it ran several labs, and this is the first; TICKBACK_RECORD_LABS=FOLDER keeps them all");
  return first;
}

}  // namespace

tb::Result<> run_inspect(const InspectOptions& options) {
  if (!options.runs && options.words.size() > 1) return tb::fail("give one demo, or --run and a program");
  const std::string& source = options.words.at(0);
  const std::string title = fs::path(source).filename().string();
  const std::string path =
      options.html.empty() ? fs::path(title).replace_extension(".html").string() : options.html;
  if (tb::Result<> apart = check_apart(path, {source}); !apart) return apart;

  std::optional<ScratchFolder> folder;
  const tb::Result<std::string> file =
      options.runs ? record_run(options.words, folder.emplace().path()) : source;
  const tb::Result<tb::Demo> demo = file.and_then(tb::Demo::open);
  if (!demo) return tb::fail(demo.error());
  if (const std::optional<std::string>& damage = demo->damage())
    log("the demo is " + *damage + ", and is shown up to there");
  const tb::Result<inspector::Findings> findings = inspector::inspect(*demo);
  if (!findings) return tb::fail(findings.error());

  tb::Result<OutputFile> page = OutputFile::create(path);
  if (!page) return tb::fail(page.error());
  write_page(*findings, title, [&](std::string_view text) { page->write(text); });
  if (tb::Result<> closed = page->close(); !closed) return closed;
  Listing listing;
  for (const std::string& sentences : verdict_on(*findings)) listing.print(printable(sentences) + "\n");
  listing.flush();
  log("wrote " + path);
  return listing.finish();
}

}  // namespace cli
