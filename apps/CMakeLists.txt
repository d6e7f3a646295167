add_subdirectory(files)
add_subdirectory(arena)
add_subdirectory(cli)
add_subdirectory(window)
