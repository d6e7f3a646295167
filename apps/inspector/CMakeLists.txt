find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# The page is one file, so its modules are joined, each after those that it imports.
set(inspector_script "")
foreach(module data geometry words scene timeline main)
  file(READ page/${module}.mjs text)
  string(REGEX REPLACE "(^|\n)import [^;]*;" "" text "${text}")
  string(APPEND inspector_script "${text}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${module}.mjs)
endforeach()
file(READ page/index.html inspector_markup)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/index.html)
configure_file(page_text.cpp.in page_text.cpp @ONLY)

add_library(inspector STATIC blocks.cpp inspection.cpp page.cpp verdict.cpp ${CMAKE_CURRENT_BINARY_DIR}/page_text.cpp)
tickback_strict(inspector)
target_include_directories(inspector PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(inspector PUBLIC tickback::demo PRIVATE fmt::fmt nlohmann_json::nlohmann_json Sodium::Sodium)
