# Builds the C libraries that Tickback needs as WebAssembly, from their sources in SOURCES. scripts/wasm drives it.
cmake_minimum_required(VERSION 3.25)
project(wasm_libraries LANGUAGES C)

set(SODIUM_SOURCE ${SOURCES}/sodium)
add_subdirectory(../sodium sodium)

file(GLOB zstd_files ${SOURCES}/zstd/lib/common/*.c ${SOURCES}/zstd/lib/*compress/*.c)
add_library(zstd STATIC ${zstd_files})

set(usrsctp ${SOURCES}/usrsctp/usrsctplib)
file(GLOB usrsctp_files ${usrsctp}/*.c ${usrsctp}/netinet/*.c ${usrsctp}/netinet6/*.c)
add_library(usrsctp STATIC ${usrsctp_files})
target_include_directories(usrsctp PRIVATE ${usrsctp})
target_compile_definitions(usrsctp PRIVATE __Userspace__ SCTP_SIMPLE_ALLOCATOR SCTP_PROCESS_LEVEL_LOCKS _GNU_SOURCE)
target_compile_options(usrsctp PRIVATE -w -include pthread.h)

install(TARGETS zstd usrsctp DESTINATION lib)
install(FILES ${SOURCES}/zstd/lib/zstd.h ${SOURCES}/zstd/lib/zstd_errors.h ${usrsctp}/usrsctp.h DESTINATION include)
