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
  /// An empty path gives a file that is not open.
  [[nodiscard]] static tb::Result<OutputFile> create(const std::string& path);

  [[nodiscard]] bool is_open() const { return file_ != nullptr; }
  void write(std::string_view text);
  [[nodiscard]] tb::Result<> close();

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::string path_;
  std::unique_ptr<std::FILE, Closer> file_;
  int error_ = 0;
};

}  // namespace cli
