#pragma once

// Valid as GLSL 3.30 and as GLSL ES 3.00, which never turns an integer into a float by itself. Each shader
// follows `common`, and each fragment shader follows `shading` too.

namespace window::shaders {

inline constexpr const char* common = R"(
layout(std140) uniform Frame {
  vec4 eye;    // w: seconds
  vec4 right;  // w: 1 / the horizontal slope
  vec4 up;     // w: 1 / the vertical slope
  vec4 ahead;  // w: the nearest distance drawn
  vec4 fog;    // w: density
  vec4 sun;    // w: how far the baked light has faded in
  vec4 flash_places[4];
  vec4 flash_colours[4];
};

vec4 project(vec3 point) {
  vec3 offset = point - eye.xyz;
  float depth = dot(offset, ahead.xyz);
  return vec4(dot(offset, right.xyz) * right.w, dot(offset, up.xyz) * up.w, depth - 2.0 * ahead.w, depth);
}
)";

inline constexpr const char* shading = R"(
uniform sampler2D patterns;
out vec4 pixel;

vec3 fogged(vec3 colour, vec3 point) {
  float depth = distance(point, eye.xyz) * fog.w;
  return mix(colour, fog.rgb, depth / (1.0 + depth));
}

vec3 flashes(vec3 point) {
  vec3 sum = vec3(0.0);
  for (int i = 0; i < 4 && flash_places[i].w > 0.0; ++i) {
    vec3 way = (flash_places[i].xyz - point) * flash_places[i].w;
    float near = max(0.0, 1.0 - dot(way, way));
    sum += flash_colours[i].rgb * near * near;
  }
  return sum / (1.0 + sum * 0.6);
}
)";

inline constexpr const char* world_vertex = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 coordinates;
layout(location = 3) in vec4 finish;
uniform vec3 pivot;
uniform vec4 pose;  // an offset, and a turn in radians
out vec3 point;
centroid out vec4 uv;
flat out vec4 tint;
flat out vec3 plain_light;

void main() {
  mat2 turn = mat2(cos(pose.w), sin(pose.w), -sin(pose.w), cos(pose.w));
  point = vec3(turn * (position.xy - pivot.xy) + pivot.xy, position.z) + pose.xyz;
  plain_light = vec3(0.74, 0.75, 0.78) * (1.0 + dot(vec3(turn * normal.xy, normal.z), vec3(0.17, 0.07, 0.2)));
  uv = coordinates;
  tint = finish;
  gl_Position = project(point);
}
)";

inline constexpr const char* world_fragment = R"(
uniform sampler2D lightmap;
in vec3 point;
centroid in vec4 uv;
flat in vec4 tint;
flat in vec3 plain_light;

void main() {
  vec4 pattern = texture(patterns, uv.xy / 128.0);
  float detail = tint.a < 0.5 ? pattern.r : tint.a < 1.5 ? pattern.g : pattern.b;
  vec3 light = uv.z < 0.0 ? plain_light : mix(plain_light, textureLod(lightmap, uv.zw, 0.0).rgb * 2.0, sun.w);
  pixel = vec4(fogged(tint.rgb * detail * 1.25 * (light + flashes(point)), point), 1.0);
}
)";

/// Lava, liquids and fields.
inline constexpr const char* fluid_fragment = R"(
in vec3 point;
centroid in vec4 uv;
flat in vec4 tint;

void main() {
  float swell = texture(patterns, uv.xy / 400.0 + eye.w * vec2(0.02, 0.013)).a;
  float ripple = texture(patterns, uv.xy / 170.0 + swell * 0.35 - eye.w * vec2(0.017, 0.04)).a;
  float crest = 1.0 - smoothstep(0.0, 0.07, abs(ripple - 0.5));
  if (tint.a < 5.5) {
    vec3 melt = mix(vec3(0.35, 0.04, 0.02), vec3(1.0, 0.38, 0.04), smoothstep(0.3, 0.65, ripple));
    pixel = vec4(fogged(melt + crest * vec3(0.3, 0.35, 0.1), point), 1.0);
  } else if (tint.a < 6.5) {
    pixel = vec4(fogged(tint.rgb * (0.6 + swell * 0.7) + crest * 0.1, point), 1.0) * 0.72;
  } else {
    pixel = vec4(tint.rgb * (0.16 + crest * 0.25), 0.12);
  }
}
)";

/// One triangle over the whole screen, behind everything.
inline constexpr const char* backdrop_vertex = R"(
out vec3 point;

void main() {
  vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
  point = eye.xyz + 1000.0 * (ahead.xyz + right.xyz * corner.x / right.w + up.xyz * corner.y / up.w);
  gl_Position = vec4(corner, 1.0, 1.0);
}
)";

inline constexpr const char* sky_fragment = R"(
in vec3 point;

void main() {
  vec3 way = normalize(point - eye.xyz);
  float height = max(way.z, 0.0);
  vec3 colour = mix(vec3(0.86, 0.85, 0.82), vec3(0.16, 0.42, 0.82), sqrt(height));
  float cloud = texture(patterns, way.xy / (height + 0.25) * 0.3 + eye.w * 0.004).a;
  colour = mix(colour, vec3(1.0, 0.96, 0.9), smoothstep(0.5, 0.8, cloud) * min(1.0, height * 4.0) * 0.7);
  float glare = max(dot(way, sun.xyz), 0.0);
  colour += vec3(1.0, 0.8, 0.5) * (pow(glare, 24.0) * 0.3 + smoothstep(0.9985, 0.9992, glare));
  colour = mix(colour, fog.rgb, clamp(-way.z * 5.0 + fog.w * 200.0, 0.0, 1.0));
  pixel = vec4(colour, 1.0);
}
)";

inline constexpr const char* solid_vertex = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 facing;
layout(location = 2) in vec3 centre;
layout(location = 3) in mat3 axes;
layout(location = 6) in vec4 colour;
out vec3 point;
out vec3 normal;
flat out vec4 tint;

void main() {
  point = centre + axes * position;
  normal = axes * (facing / vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2])));
  tint = colour;
  gl_Position = project(point);
}
)";

/// Models ignore the baked light, so that no corner hides a player.
inline constexpr const char* solid_fragment = R"(
in vec3 point;
in vec3 normal;
flat in vec4 tint;

void main() {
  vec3 facing = normalize(normal);
  vec3 back = normalize(eye.xyz - point);
  float square_on = max(dot(facing, back), 0.0);
  vec3 light = vec3(0.46, 0.49, 0.56) * (1.0 + 0.35 * facing.z) + vec3(0.5, 0.44, 0.34) * max(dot(facing, sun.xyz), 0.0)
             + 0.28 * square_on + flashes(point);
  float gleam = pow(max(dot(facing, normalize(back + sun.xyz)), 0.0), 24.0) * 0.16;
  pixel = vec4(fogged(mix(tint.rgb * (0.9 + 0.25 * square_on), tint.rgb * light + gleam, tint.a), point), 1.0);
}
)";

inline constexpr const char* sprite_vertex = R"(
layout(location = 0) in vec3 centre;
layout(location = 1) in vec3 u;
layout(location = 2) in vec3 v;
layout(location = 3) in vec4 colour;
layout(location = 4) in float shape;
out vec2 corner;
flat out vec4 tint;
flat out float kind;

void main() {
  corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  tint = colour;
  kind = shape;
  gl_Position = project(centre + u * corner.x + v * corner.y);
}
)";

inline constexpr const char* sprite_fragment = R"(
in vec2 corner;
flat in vec4 tint;
flat in float kind;

void main() {
  float out_by = kind < 0.5 ? length(corner) : kind < 1.5 ? abs(corner.y) : abs(length(corner) - 0.85) / 0.15;
  float strength = max(0.0, 1.0 - out_by * out_by);
  pixel = tint * strength * strength;
}
)";

}  // namespace window::shaders
