# Builds the C libraries that Tickback needs as WebAssembly, from their sources in SOURCES. scripts/wasm drives it.
cmake_minimum_required(VERSION 3.25)
project(wasm_libraries LANGUAGES C)

set(SODIUM_SOURCE ${SOURCES}/sodium)
add_subdirectory(../sodium sodium)

file(GLOB zstd_files ${SOURCES}/zstd/lib/common/*.c ${SOURCES}/zstd/lib/*compress/*.c)
add_library(zstd STATIC ${zstd_files})

install(TARGETS zstd DESTINATION lib)
install(FILES ${SOURCES}/zstd/lib/zstd.h ${SOURCES}/zstd/lib/zstd_errors.h DESTINATION include)
