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
