# Each component is compiled once, into the archive tickback_<name>. Its shared library, tickback_<name>_shared, is
# linked from the same objects. tickback::<name> stands for one of the two. The component `platform` has no public
# header, and so no shared library.

# tickback_library(<name> <sources>...) makes a component, which may include headers from src/.
function(tickback_library name)
  set(target tickback_${name})
  add_library(${target} STATIC ${ARGN})
  tickback_strict(${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  if(NOT EMSCRIPTEN)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    # With a section for each function, a linker keeps only what a program uses.
    target_compile_options(${target} PRIVATE -fno-semantic-interposition -ffunction-sections)
  endif()
  target_compile_definitions(${target} PRIVATE $<$<BOOL:${BUILD_SHARED_LIBS}>:TB_SHARED TB_BUILDING>)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
  if(name STREQUAL c)
    target_compile_definitions(${target} PRIVATE TB_C_BUILDING)
  else()
    set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  endif()
  # These catch what other libraries throw.
  if(name MATCHES "^(c|demo|gltf|host|lab)$")
    tickback_with_exceptions(${target})
  endif()
  if(name STREQUAL core)
    tickback_keep_type_information(client/session/client.cpp server/server.cpp)
  endif()
  set_property(GLOBAL APPEND PROPERTY TICKBACK_LIBRARIES ${name})
endfunction()

# Under -fno-rtti, the files that hold public vtables keep their type information. Without it, a game that has RTTI
# or UBSan's vptr check would not link.
function(tickback_keep_type_information)
  get_directory_property(options COMPILE_OPTIONS)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  if("${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}} ${options}" MATCHES -fno-rtti)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS -frtti)
  endif()
endfunction()

# Sets <out> to the components that a list of links names, such as a target's LINK_LIBRARIES.
function(tickback_components_in out target property)
  get_target_property(links ${target} ${property})
  list(FILTER links INCLUDE REGEX "^tickback(::|_)")
  list(TRANSFORM links REPLACE "^tickback(::|_)|_shared$" "")
  set(${out} ${links} PARENT_SCOPE)
endfunction()

# Sets <out> to all the components that <name> links, directly or not, each after those that it links itself.
function(tickback_components_under out name)
  set(under "")
  tickback_components_in(used tickback_${name} LINK_LIBRARIES)
  foreach(component IN LISTS used)
    tickback_components_under(further ${component})
    list(APPEND under ${further} ${component})
  endforeach()
  list(REMOVE_DUPLICATES under)
  set(${out} ${under} PARENT_SCOPE)
endfunction()

# <exports> is a version script in this folder.
function(tickback_shared_library name exports)
  set(target tickback_${name}_shared)
  add_library(${target} SHARED $<TARGET_OBJECTS:tickback_${name}>)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME tickback_${name} EXPORT_NAME ${name} LINKER_LANGUAGE CXX
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                                             RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  target_include_directories(${target}
    INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  tickback_exact_floats(${target} INTERFACE)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${exports})
    target_link_options(${target} PRIVATE LINKER:--version-script=${script},--exclude-libs=ALL,--gc-sections,--as-needed)
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${script})
  endif()
endfunction()

# The C library holds all the C++ code that it needs, so that a game ships one file.
# Raise its SOVERSION when a value changes, or a struct does other than by growing at its end.
function(tickback_shared_c_library)
  tickback_shared_library(c exports-c.map)
  # It looks beside itself for libsodium and the like, where the C# packages put them.
  set_target_properties(tickback_c_shared PROPERTIES SOVERSION 2 VERSION 2.${PROJECT_VERSION}
                                                     BUILD_RPATH $ORIGIN INSTALL_RPATH $ORIGIN)
  target_link_libraries(tickback_c_shared PRIVATE tickback_c)
endfunction()

# A C++ library takes public symbols from the shared libraries under it. They export no internals, so any that it
# uses come from the archives, as a private copy. That is safe because no library has a global variable.
function(tickback_shared_cxx_library name)
  set(target tickback_${name}_shared)
  tickback_shared_library(${name} exports-cxx.map)
  # Structs in the headers grow, so a minor version asks for a new build of the game, though not for an edit.
  set_target_properties(${target} PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                                             VERSION ${PROJECT_VERSION} INSTALL_RPATH $ORIGIN)
  if(APPLE)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH @loader_path)
  elseif(MSVC)
    # The import library would otherwise have the archive's name.
    set_target_properties(${target} PROPERTIES ARCHIVE_OUTPUT_NAME ${target})
  endif()
  target_compile_features(${target} INTERFACE cxx_std_20)
  target_compile_definitions(${target} INTERFACE TB_SHARED)
  tickback_components_under(under ${name})
  list(REMOVE_ITEM under platform)
  list(REVERSE under)
  list(TRANSFORM under REPLACE ".+" "tickback_\\0_shared")
  target_link_libraries(${target} PUBLIC ${under} tl::expected PRIVATE tickback_${name})
endfunction()

# To be called once every component has been added.
function(tickback_finish_libraries)
  get_property(names GLOBAL PROPERTY TICKBACK_LIBRARIES)
  foreach(name IN LISTS names)
    # An archive links archives, whatever tickback::<name> stands for.
    foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
      get_property(links TARGET tickback_${name} PROPERTY ${property})
      string(REPLACE tickback:: tickback_ links "${links}")
      set_property(TARGET tickback_${name} PROPERTY ${property} ${links})
    endforeach()

    set(meant tickback_${name})
    if(name STREQUAL c AND NOT EMSCRIPTEN)
      tickback_shared_c_library()
      set(meant tickback_c_shared)
    elseif(BUILD_SHARED_LIBS AND NOT name STREQUAL platform)
      tickback_shared_cxx_library(${name})
      # Our programs stand alone, and our tests use internals.
      if(NOT PROJECT_IS_TOP_LEVEL AND NOT TICKBACK_BUILD_TESTS)
        set(meant tickback_${name}_shared)
      endif()
    endif()
    add_library(tickback::${name} ALIAS ${meant})
  endforeach()
endfunction()
