#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <tickback/result.hpp>

namespace cli {

/// A file that a run writes. It is opened before the run, so that a bad path costs no time, and a failed
/// write is reported after it, so that a full disk does not end a match.
class OutputFile {
 public:
  /// An empty path gives a file that is not open. What the file held stays until the first `write` or
  /// `close`.
  [[nodiscard]] static tb::Result<OutputFile> create(const std::string& path);

  [[nodiscard]] bool is_open() const { return file_ != nullptr; }
  void write(std::string_view text);
  [[nodiscard]] tb::Result<> close();

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  void begin();

  std::string path_;
  bool has_begun_ = false;
  std::unique_ptr<std::FILE, Closer> file_;
  int error_ = 0;
};

/// Fails if `output` names one of the `others`, which writing it would destroy.
[[nodiscard]] tb::Result<> check_apart(const std::string& output, std::initializer_list<std::string> others);

}  // namespace cli
