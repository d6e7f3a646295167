find_package(nlohmann_json REQUIRED)
set(TICKBACK_WAD_DIR /usr/share/games/doom CACHE PATH "Where freedm.wad, freedoom1.wad and freedoom2.wad are")

tickback_test(doom SOURCES doom_test.cpp wad_test.cpp LINK cli_commands nlohmann_json::nlohmann_json Sodium::Sodium)
target_compile_definitions(doom_test PRIVATE TICKBACK_WAD_DIR="${TICKBACK_WAD_DIR}")
