# The whole build under Emscripten, which scripts/wasm drives: the npm package's modules, the arena for a page, and the
# check of the pinned hashes.
include(cmake/bare_libraries.cmake)

# Its libc++ counts std::stop_token as experimental. fmt would otherwise bring in all of the locales.
add_compile_definitions(_LIBCPP_ENABLE_EXPERIMENTAL "FMT_STATIC_THOUSANDS_SEPARATOR=','")
add_compile_options(-msimd128)
# Binaryen 121 is the newest on conda-forge, and does all that Emscripten asks of it.
add_link_options(-O2 -msimd128 -fwasm-exceptions -Wno-version-check -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=4MB)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(TICKBACK_COMPONENTS c console demo gltf link udp webrtc)

add_subdirectory(src EXCLUDE_FROM_ALL)
add_subdirectory(apps)
add_subdirectory(bindings/typescript/native)
add_subdirectory(tests/portable)

# A page's download is built for size, but for the core, where most of a frame's time goes.
target_compile_options(tickback_core PRIVATE -O2)
foreach(name c lab)
  target_compile_options(tickback_${name} PRIVATE -Oz)
endforeach()
