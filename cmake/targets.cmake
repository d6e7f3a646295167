# The compiler settings that every target of this project is built with.
function(tickback_strict target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  # Assertions name a misuse of the API, so they stay on in release builds.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow -UNDEBUG
                                           $<$<BOOL:${TICKBACK_WERROR}>:-Werror>)
endfunction()

# For code that takes longer to optimise than the tests spend running it.
function(tickback_cold target)
  target_compile_options(${target} PRIVATE $<$<BOOL:${TICKBACK_QUICK_BUILD}>:-O0>)
endfunction()

# tickback_library(<name> <sources>...) makes tickback::<name>, which may include headers from src/.
function(tickback_library name)
  add_library(tickback_${name} ${ARGN})
  add_library(tickback::${name} ALIAS tickback_${name})
  tickback_strict(tickback_${name})
  set_target_properties(tickback_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_compile_options(tickback_${name} PRIVATE -fno-semantic-interposition)
  target_include_directories(tickback_${name}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
  set_property(GLOBAL APPEND PROPERTY TICKBACK_LIBRARIES tickback_${name})
endfunction()
