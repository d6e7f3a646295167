find_package(nlohmann_json REQUIRED)

tickback_test(doom SOURCES doom_test.cpp wad_formats_test.cpp wad_test.cpp LINK cli_commands nlohmann_json::nlohmann_json Sodium::Sodium)
