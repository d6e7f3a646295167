#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>

namespace tb::test {

inline std::string data_path(const std::string& name) { return TICKBACK_DATA_DIR "/" + name; }

inline std::string read_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

inline bool skips_are_failures() {
  const char* ci = std::getenv("CI");
  return ci != nullptr && std::string(ci) == "true";
}

}  // namespace tb::test

/// Skips the test unless `available`. With CI=true it fails instead.
#define SKIP_UNLESS(available, reason)                      \
  do {                                                      \
    if (available) break;                                   \
    if (tb::test::skips_are_failures()) FAIL() << (reason); \
    GTEST_SKIP() << (reason);                               \
  } while (false)

#define REQUIRE_DATA()                                 \
  SKIP_UNLESS(!std::string(TICKBACK_DATA_DIR).empty(), \
              "TICKBACK_DATA_DIR names no folder of third-party data")
