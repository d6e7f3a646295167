# Stands in for the CMake packages of third-party libraries, for a target that Debian has not built them for.
# scripts/cross or scripts/wasm puts their headers, and the target's libsodium and zstd, in CMAKE_FIND_ROOT_PATH.
find_path(third_party_headers tl/expected.hpp REQUIRED)
find_path(zstd_headers zstd.h REQUIRED)
find_library(zstd_file zstd REQUIRED)

function(bare_library package target)
  file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config.cmake)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${third_party_headers})
endfunction()

bare_library(tl-expected tl::expected)
bare_library(nlohmann_json nlohmann_json::nlohmann_json)
bare_library(tomlplusplus tomlplusplus::tomlplusplus)
bare_library(fmt fmt::fmt)
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
bare_library(zstd zstd::libzstd_shared)
target_include_directories(zstd::libzstd_shared INTERFACE ${zstd_headers})
target_link_libraries(zstd::libzstd_shared INTERFACE ${zstd_file})

if(NOT HTTP_PARSER_SOURCE)
  return()
endif()
# Its one file is valid C++, which spares each toolchain a C compiler.
add_library(http_parser STATIC ${HTTP_PARSER_SOURCE})
set_source_files_properties(${HTTP_PARSER_SOURCE} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS -w)
set_target_properties(http_parser PROPERTIES POSITION_INDEPENDENT_CODE ON)
set(HTTP_PARSER_LIBRARY http_parser)
