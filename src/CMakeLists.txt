find_package(tl-expected REQUIRED)

add_subdirectory(base)
add_subdirectory(movement)
add_subdirectory(world)
