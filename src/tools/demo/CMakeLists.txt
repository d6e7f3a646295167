find_package(nlohmann_json REQUIRED)
find_package(zstd REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
set(zstd_library zstd::libzstd_shared)
if(NOT TARGET ${zstd_library})
  set(zstd_library zstd::libzstd_static)
endif()

tickback_library(demo
  adapter.cpp archive.cpp chunk.cpp clip.cpp decoder.cpp demo.cpp disclosure.cpp encoder.cpp export.cpp file_sink.cpp follower.cpp
  playback.cpp privacy.cpp recorder.cpp replay.cpp replay_history.cpp schemas.cpp trace_format.cpp trace_writer.cpp)
target_link_libraries(tickback_demo
  PUBLIC tickback::core
  PRIVATE tickback::platform ${zstd_library} $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_include_directories(tickback_demo SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
