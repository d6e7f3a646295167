# Compiler flags, in each compiler's spelling. MSVC is also true for clang-cl, which takes the same flags.

# Before Visual Studio 2022, /fp:precise fused multiplies and adds, and no flag but the slow /fp:strict stopped it.
if(CMAKE_CXX_COMPILER_ID STREQUAL "MSVC" AND MSVC_VERSION LESS 1930)
  message(FATAL_ERROR "Tickback needs Visual Studio 2022 or later")
endif()

# The compiler settings that every target of this project is built with.
function(tickback_strict target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Most of a file's compile time goes on the standard headers, so files are compiled in batches that share them.
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF UNITY_BUILD ${TICKBACK_UNITY_BUILD}
                                             UNITY_BUILD_BATCH_SIZE 16)
  # Assertions name a misuse of the API, so they stay on in release builds.
  if(MSVC)
    # A batch has more sections than a plain object file can hold. C4324 reports the padding that alignas asks for.
    target_compile_options(${target} PRIVATE /W4 /wd4324 /permissive- /utf-8 /bigobj /Zc:__cplusplus /UNDEBUG
                                             $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor> $<$<BOOL:${TICKBACK_WERROR}>:/WX>)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow -UNDEBUG
                                             $<$<BOOL:${TICKBACK_WERROR}>:-Werror>)
  endif()
  if(WIN32)
    # <windows.h> would otherwise define min and max, and bring in Winsock 1.
    target_compile_definitions(${target} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
  endif()
endfunction()

# tickback_gnu_options(<target> <flags>...) adds private flags for GCC and Clang that MSVC has no need of.
function(tickback_gnu_options target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE ${ARGN})
  endif()
endfunction()

# Fused multiply-adds round differently, so a game's step must be compiled without them too. The flag is chosen by the
# compiler of whoever links the target, which need not be the one that built it.
function(tickback_exact_floats target scope)
  set(no_contraction -ffp-contract=off)
  if(MSVC)
    set(no_contraction /clang:-ffp-contract=off)
  endif()
  foreach(language C CXX)
    target_compile_options(${target} ${scope}
      $<$<COMPILE_LANG_AND_ID:${language},MSVC>:/fp:precise>
      $<$<COMPILE_LANG_AND_ID:${language},GNU,Clang,AppleClang,IntelLLVM>:${no_contraction}>)
  endforeach()
endfunction()

# Turns exceptions on, even in an engine that is built without them.
function(tickback_with_exceptions target)
  if(EMSCRIPTEN)
    target_compile_options(${target} PRIVATE -fwasm-exceptions)
    target_link_options(${target} INTERFACE -fwasm-exceptions)
  else()
    target_compile_options(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,/EHsc,-fexceptions>)
  endif()
endfunction()

# For code that takes longer to optimise than it ever runs: tests, and the parsing of a command line.
function(tickback_unoptimised target)
  target_compile_options(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,/Od,-O0>)
endfunction()
