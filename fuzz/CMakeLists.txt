option(TICKBACK_FUZZ "Link tickback-fuzz; needs Clang, and flags that measure coverage" OFF)
if(NOT TARGET test_browser)
  return()
endif()
find_package(zstd REQUIRED)

# The frames are all of RCON that is parsed, so the rest of the host need not be built.
add_library(fuzz_targets OBJECT
  demo_target.cpp level_target.cpp match_targets.cpp nat_target.cpp party.cpp query_target.cpp stand_ins.cpp target.cpp
  text_target.cpp webrtc_target.cpp ${PROJECT_SOURCE_DIR}/src/hosting/host/rcon_frames.cpp)
tickback_strict(fuzz_targets)
tickback_unoptimised(fuzz_targets)
target_include_directories(fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(fuzz_targets PUBLIC TICKBACK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(fuzz_targets PUBLIC arena inspector medley test_browser tickback::query Sodium::Sodium zstd::libzstd_shared)

include(GoogleTest)
tickback_test(fuzz SOURCES fuzz_test.cpp LINK fuzz_targets)

add_library(fuzz_main OBJECT main.cpp)
tickback_strict(fuzz_main)
tickback_unoptimised(fuzz_main)
target_link_libraries(fuzz_main PRIVATE tickback::base)

if(TICKBACK_FUZZ)
  add_executable(tickback-fuzz)
  target_link_libraries(tickback-fuzz PRIVATE fuzz_main fuzz_targets)
  target_link_options(tickback-fuzz PRIVATE -fsanitize=fuzzer)
  set_target_properties(tickback-fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
