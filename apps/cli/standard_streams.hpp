#pragma once

#include <string_view>
#include <tickback/result.hpp>

namespace cli {

/// Turns what would end the process on a write (a closed pipe, a limit on file sizes) into a write that
/// fails. A standard stream that is closed gets a stand-in that fails too; else the next file opened would
/// become it.
void guard_standard_streams();

/// Standard output, for listings that people cut short, as with `head`. Their reader may leave at any time.
class Listing {
 public:
  /// False once a write has failed, and then it is time to stop.
  bool print(std::string_view text);
  bool flush();
  /// Fails if a write did, unless that was because the reader had left.
  [[nodiscard]] tb::Result<> finish();

 private:
  int error_ = 0;
};

/// Fails, with the cause, if anything else that went to standard output was lost.
[[nodiscard]] tb::Result<> flush_standard_output();

}  // namespace cli
