# Installs the headers, every tickback_library() and a package for find_package(tickback).
include(CMakePackageConfigHelpers)

get_property(libraries GLOBAL PROPERTY TICKBACK_LIBRARIES)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tickback)

set(package_has_lab FALSE)
if(TARGET tickback_lab)
  set(package_has_lab TRUE)
endif()
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/tickback-config.cmake.in tickback-config.cmake
                              INSTALL_DESTINATION ${package_dir})
# Before 1.0, a minor version may break the API.
write_basic_package_version_file(tickback-config-version.cmake COMPATIBILITY SameMinorVersion)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/tickback TYPE INCLUDE)
install(TARGETS ${libraries} EXPORT tickback-targets)
install(EXPORT tickback-targets NAMESPACE tickback:: DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/tickback-config.cmake ${PROJECT_BINARY_DIR}/tickback-config-version.cmake
              ${CMAKE_CURRENT_LIST_DIR}/FindSodium.cmake
        DESTINATION ${package_dir})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
