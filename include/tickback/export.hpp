#pragma once

// TB_API marks what a shared library exports: each public function that is defined out of line, and each
// class with such a member or a virtual one. TB_HIDDEN takes a private nested class out again.
//
// The CMake package and the pkg-config files define TB_SHARED for those who link the shared libraries.
#if !defined(TB_SHARED)
#define TB_API
#define TB_HIDDEN
#elif defined(_WIN32) && defined(TB_BUILDING)
#define TB_API __declspec(dllexport)
#define TB_HIDDEN
#elif defined(_WIN32)
#define TB_API __declspec(dllimport)
#define TB_HIDDEN
#else
#define TB_API __attribute__((visibility("default")))
#define TB_HIDDEN __attribute__((visibility("hidden")))
#endif
