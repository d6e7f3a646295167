find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Compiled and never linked, so the functions that stand for a reader's own need no bodies.
add_library(docs_snippets OBJECT integration.cpp snippets.cpp)
target_link_libraries(docs_snippets PRIVATE arena tickback::host)
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/tutorial tutorial)
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/how-to how-to)
foreach(target docs_snippets range_lab range_online how_to_host)
  tickback_strict(${target})
  tickback_unoptimised(${target})
endforeach()

tickback_test(how_to SOURCES how_to_test.cpp LINK tickback::demo tickback::lab tickback::projectile tickback::world)
target_include_directories(how_to_test PRIVATE ${PROJECT_SOURCE_DIR}/examples)

add_test(NAME Docs.Pages COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/pages_test.py)
add_test(NAME Docs.Tutorial COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/tutorial_test.py)
add_test(NAME Docs.Reference COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/reference_test.py)
add_test(NAME Docs.Hosting COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/hosting_test.py
                                  $<TARGET_FILE:how_to_host> $<TARGET_FILE:tickback>)
set_tests_properties(Docs.Tutorial PROPERTIES ENVIRONMENT PROGRAMS=$<TARGET_FILE_DIR:range_lab> TIMEOUT 300)
set_tests_properties(Docs.Reference PROPERTIES SKIP_RETURN_CODE 77)
