find_package(tomlplusplus REQUIRED)
find_package(fmt REQUIRED)

tickback_library(lab cheats.cpp codec_cost.cpp gaps.cpp lab.cpp lab_recording.cpp lab_tracer.cpp
                     plots.cpp report.cpp scenario.cpp seat.cpp shots.cpp
                     step_check.cpp step_faults.cpp step_runner.cpp)
target_link_libraries(tickback_lab PUBLIC tickback::core tickback::link PRIVATE tomlplusplus::tomlplusplus fmt::fmt)
# At -O3, g++ 12 warns wrongly about fmt 9.
target_compile_options(tickback_lab PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overflow>)
# A lab can record itself where there are demos and files, but needs neither.
if(demo IN_LIST chosen AND NOT EMSCRIPTEN)
  target_link_libraries(tickback_lab PRIVATE tickback::demo)
  target_compile_definitions(tickback_lab PRIVATE TICKBACK_LAB_RECORDS)
endif()
