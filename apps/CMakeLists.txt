include(cli/floor.cmake)
