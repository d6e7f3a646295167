find_package(tl-expected REQUIRED)

add_subdirectory(base)
include(core.cmake)
add_subdirectory(console)
add_subdirectory(link)
add_subdirectory(udp)
add_subdirectory(lab)
