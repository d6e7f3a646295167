find_package(tomlplusplus REQUIRED)
find_package(fmt REQUIRED)

tickback_library(lab cheats.cpp codec_cost.cpp lab.cpp plots.cpp report.cpp scenario.cpp seat.cpp shots.cpp)
target_link_libraries(tickback_lab PUBLIC tickback::core tickback::link PRIVATE tomlplusplus::tomlplusplus fmt::fmt)
