cmake_minimum_required(VERSION 3.25)
project(engine LANGUAGES CXX)

add_compile_options(-fno-exceptions -fno-rtti)

include(FetchContent)
FetchContent_Declare(tickback GIT_REPOSITORY ${TICKBACK_URL} GIT_TAG main)
FetchContent_MakeAvailable(tickback)

add_subdirectory(${tickback_SOURCE_DIR}/examples/hello hello)

add_executable(checked_game checked_game.cpp)
target_link_libraries(checked_game PRIVATE tickback::core)
target_compile_options(checked_game PRIVATE -fexceptions -frtti -fsanitize=vptr -fno-sanitize-recover=all)
target_link_options(checked_game PRIVATE -fsanitize=vptr)
