# Scenes that docs/measurements.md gives figures for. Build one by its name.
foreach(scene crowd tumbling long_match)
  add_executable(${scene} EXCLUDE_FROM_ALL ${scene}.cpp)
  tickback_strict(${scene})
  target_link_libraries(${scene} PRIVATE tickback::lab)
endforeach()
target_link_libraries(long_match PRIVATE inspector)
