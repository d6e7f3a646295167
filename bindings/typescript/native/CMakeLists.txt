if(NOT EMSCRIPTEN)
  # Never built. It tells scripts/lint how to read these files.
  add_library(typescript_native OBJECT EXCLUDE_FROM_ALL callbacks.cpp gateway.cpp sodium.cpp)
  tickback_strict(typescript_native)
  target_link_libraries(typescript_native PRIVATE tickback::core)
  return()
endif()

# The library needs none of Emscripten's JavaScript: src/wasm.ts gives it what little it imports. It exports those
# functions of the C ABI that the TypeScript calls, which write_abi.py lists. A page loads only what a client needs.
foreach(module client full)
  set(target typescript_${module})
  set(exports ${PROJECT_BINARY_DIR}/../exports-${module}.txt)
  add_executable(${target} callbacks.cpp sodium.cpp)
  tickback_strict(${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME tickback-${module} SUFFIX .wasm LINK_DEPENDS ${exports})
  target_link_libraries(${target} PRIVATE tickback::c Sodium::Sodium)
  target_link_options(${target} PRIVATE -Os -sMALLOC=emmalloc --no-entry -sSTANDALONE_WASM -sERROR_ON_UNDEFINED_SYMBOLS=0
    -sWARN_ON_UNDEFINED_SYMBOLS=0 -sEXPORTED_FUNCTIONS=@${exports}
    LINKER:--wrap=randombytes_buf,--wrap=randombytes_stir,--wrap=crypto_scalarmult_base,--wrap=ge25519_scalarmult_base)
endforeach()

# WebRTC for a server in Node. No page ever loads it.
add_executable(typescript_gateway gateway.cpp)
tickback_strict(typescript_gateway)
set_target_properties(typescript_gateway PROPERTIES OUTPUT_NAME gateway-module)
target_link_libraries(typescript_gateway PRIVATE tickback::webrtc)
target_link_options(typescript_gateway PRIVATE --no-entry -sEXPORT_ES6 -sENVIRONMENT=node -sERROR_ON_UNDEFINED_SYMBOLS=0
  -sWARN_ON_UNDEFINED_SYMBOLS=0 -sEXPORTED_RUNTIME_METHODS=HEAPU8,ccall)
