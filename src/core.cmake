# The core is every source in these folders.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS net/channel/*.cpp entity/*.cpp protocol/*.cpp sim/*.cpp client/*.cpp server/*.cpp)
tickback_library(core ${core_sources})
target_link_libraries(tickback_core PUBLIC tickback::base PRIVATE Sodium::Sodium)
tickback_gnu_options(tickback_core -fno-math-errno)
# As one file the core compiles sooner, and its hot path is inlined across its parts.
set_target_properties(tickback_core PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
if(EMSCRIPTEN)
  # Every page downloads the core. These files do their work at the start, or seldom, so they are built for size.
  list(FILTER core_sources INCLUDE REGEX
    "/(bulk_[a-z]+|client_handshake|noise|schema|type_registry|slots|record_shape|record_model|compression_model|prefix_code|messages|level_loader)\\.cpp$")
  set_source_files_properties(${core_sources} PROPERTIES COMPILE_OPTIONS -Oz)
endif()
