include(cli/floor.cmake)

add_subdirectory(files)
include(arena/navigation.cmake)
include(cli/world_commands.cmake)
