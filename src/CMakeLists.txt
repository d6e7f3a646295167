find_package(tl-expected REQUIRED)

add_subdirectory(base)
