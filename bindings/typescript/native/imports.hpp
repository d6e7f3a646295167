#pragma once

#ifdef __EMSCRIPTEN__
#define FROM_JAVASCRIPT(name) __attribute__((import_module("tickback"), import_name(#name)))
#define FOR_JAVASCRIPT extern "C" __attribute__((used, visibility("default")))
#else
#define FROM_JAVASCRIPT(name)
#define FOR_JAVASCRIPT extern "C"
#endif
