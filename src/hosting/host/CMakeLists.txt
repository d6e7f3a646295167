find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(HTTP_PARSER_INCLUDE_DIR http_parser.h REQUIRED)
find_library(HTTP_PARSER_LIBRARY http_parser REQUIRED)
find_path(ASIO_INCLUDE_DIR asio.hpp REQUIRED)

# The stamp is looked at in every build, but written only when it changes. It has a library of its own so that
# a change compiles one small file.
set(stamp ${CMAKE_CURRENT_BINARY_DIR}/build_stamp.hpp)
set(write_stamp ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION} -DSTAMP=${stamp}
                -P ${CMAKE_CURRENT_SOURCE_DIR}/build_stamp.cmake)
execute_process(COMMAND ${write_stamp} COMMAND_ERROR_IS_FATAL ANY)
add_custom_target(tickback_build_stamp COMMAND ${write_stamp} BYPRODUCTS ${stamp} COMMENT "Checking the build time" VERBATIM)
tickback_library(version version.cpp)
add_dependencies(tickback_version tickback_build_stamp)
target_include_directories(tickback_version PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# The files that use Asio come within the first batch of 16, so that it is compiled once.
tickback_library(host
  access_control.cpp agones.cpp commands.cpp filter_commands.cpp filter_store.cpp host.cpp host_settings.cpp http.cpp
  http_client.cpp http_server.cpp master_lookup.cpp metrics.cpp metrics_server.cpp periodic_tasks.cpp rcon_client.cpp
  rcon_server.cpp password_checker.cpp rcon_frames.cpp thread_pool.cpp web_server.cpp)
target_link_libraries(tickback_host
  PUBLIC tickback::core tickback::query tickback::console tickback::version
  PRIVATE tickback::platform fmt::fmt Sodium::Sodium $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> ${HTTP_PARSER_LIBRARY})
if(WIN32)
  target_link_libraries(tickback_host PRIVATE mswsock ws2_32)
endif()
target_include_directories(tickback_host SYSTEM PRIVATE ${ASIO_INCLUDE_DIR} ${HTTP_PARSER_INCLUDE_DIR})
