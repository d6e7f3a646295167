#pragma once

// What differs between OpenGL 3.3 and WebGL 2.

#ifdef __EMSCRIPTEN__

#include <GLES3/gl3.h>
// It needs the one above.
#include <GLES2/gl2ext.h>

#include <cstring>

namespace window {

inline constexpr const char* shader_version = "#version 300 es\nprecision highp float;\n";

inline void set_depth_range(float nearest, float furthest) { glDepthRangef(nearest, furthest); }
[[nodiscard]] inline bool has_extension(const char* name) {
  return std::strstr(reinterpret_cast<const char*>(glGetString(GL_EXTENSIONS)), name) != nullptr;
}

}  // namespace window

#else

#include <epoxy/gl.h>

namespace window {

inline constexpr const char* shader_version = "#version 330 core\n";

inline void set_depth_range(float nearest, float furthest) { glDepthRange(nearest, furthest); }
[[nodiscard]] inline bool has_extension(const char* name) { return epoxy_has_gl_extension(name); }

}  // namespace window

#endif
