# The same program is timed natively and under Node.
add_executable(frame_cost EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/web/frame_cost.cpp)
tickback_strict(frame_cost)
target_link_libraries(frame_cost PRIVATE arena)

set(sources canvas.cpp exports.cpp player.cpp scenery.cpp)
if(NOT EMSCRIPTEN)
  # Never built. It tells scripts/lint how to read these files.
  add_library(web_arena OBJECT EXCLUDE_FROM_ALL ${sources})
  tickback_strict(web_arena)
  target_link_libraries(web_arena PRIVATE window_match)
  return()
endif()

add_executable(web_arena ${sources})
tickback_strict(web_arena)
set_target_properties(web_arena PROPERTIES OUTPUT_NAME arena-module)
target_link_libraries(web_arena PRIVATE window_match)
# The page supplies the imports of page.hpp when it makes an instance, so the linker cannot know of them.
target_link_options(web_arena PRIVATE --no-entry -sEXPORT_ES6 -sENVIRONMENT=web,worker -sDYNAMIC_EXECUTION=0 -sFILESYSTEM=0
  -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0
  -sEXPORTED_FUNCTIONS=_malloc,_free -sEXPORTED_RUNTIME_METHODS=GL,HEAPU8,ccall)
