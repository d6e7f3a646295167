#include "window/gl/renderer.hpp"

#include <algorithm>
#include <numbers>

#include "window/gl/api.hpp"
#include "window/gl/shaders.hpp"
#include "window/gl/shapes.hpp"

namespace window {
namespace {

/// The shaders' `Frame`.
struct FrameBlock {
  struct Row {
    Vec3 xyz;
    float w = 0;
  };

  Row eye, right, up, ahead, fog, sun;
  std::array<Row, 4> flash_places{}, flash_colours{};
};

tb::Result<GLuint> link(const char* vertex, const char* fragment) {
  const GLuint program = glCreateProgram();
  std::array<char, 1024> log{};
  for (const GLenum stage : {GLenum{GL_VERTEX_SHADER}, GLenum{GL_FRAGMENT_SHADER}}) {
    const bool is_vertex = stage == GL_VERTEX_SHADER;
    const std::array sources{shader_version, shaders::common, is_vertex ? "" : shaders::shading,
                             is_vertex ? vertex : fragment};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, sources.size(), sources.data(), nullptr);
    glCompileShader(shader);
    if (log[0] == '\0') glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    if (log[0] == '\0') glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    return tb::fail(std::string("the graphics driver refused a shader: ") + log.data(),
                    tb::Error::Kind::system);
  }
  glUseProgram(program);
  glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Frame"), 0);
  glUniform1i(glGetUniformLocation(program, "lightmap"), 1);
  return program;
}

/// Describes the bound buffer as rows of floats, in attributes of these sizes.
void set_attributes(GLuint first, std::initializer_list<int> sizes, std::size_t stride, GLuint divisor) {
  std::size_t offset = 0;
  for (const int size : sizes) {
    glEnableVertexAttribArray(first);
    glVertexAttribPointer(first, size, GL_FLOAT, GL_FALSE, static_cast<GLsizei>(stride),
                          reinterpret_cast<const void*>(offset));
    glVertexAttribDivisor(first++, divisor);
    offset += static_cast<std::size_t>(size) * sizeof(float);
  }
}

template <class Row>
void upload(GLuint buffer, const std::vector<Row>& rows, GLenum usage) {
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(rows.size() * sizeof(Row)), rows.data(), usage);
}

void upload(GLuint texture, const Image& image) {
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image.width, image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               image.pixels.data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

GLuint bind_new_array() {
  GLuint array = 0;
  glGenVertexArrays(1, &array);
  glBindVertexArray(array);
  return array;
}

void draw_range(WorldMesh::Range range) { glDrawArrays(GL_TRIANGLES, range.first, range.count); }

}  // namespace

tb::Result<Renderer> Renderer::create(bool sharp_textures) {
  Renderer renderer;
  if (const tb::Result<> linked = renderer.link_programs(); !linked) return tb::fail(linked.error());
  renderer.make_buffers();
  glGenTextures(1, &renderer.lightmap_);
  glGenTextures(1, &renderer.patterns_);
  upload(renderer.patterns_, make_patterns());
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                  sharp_textures ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_NEAREST);
  if (sharp_textures && has_extension("GL_EXT_texture_filter_anisotropic"))
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, 8);
  return renderer;
}

tb::Result<> Renderer::link_programs() {
  struct Program {
    Name& name;
    const char *vertex, *fragment;
  };
  using namespace shaders;
  for (const Program& program : {Program{world_program_, world_vertex, world_fragment},
                                 Program{fluid_program_, world_vertex, fluid_fragment},
                                 Program{sky_program_, world_vertex, sky_fragment},
                                 Program{backdrop_program_, backdrop_vertex, sky_fragment},
                                 Program{solid_program_, solid_vertex, solid_fragment},
                                 Program{sprite_program_, sprite_vertex, sprite_fragment}}) {
    const tb::Result<GLuint> linked = link(program.vertex, program.fragment);
    if (!linked) return tb::fail(linked.error());
    program.name = *linked;
  }
  return {};
}

void Renderer::make_buffers() {
  for (Name* buffer : {&frame_buffer_, &world_buffer_, &instance_buffer_}) glGenBuffers(1, buffer);
  empty_array_ = bind_new_array();
  world_array_ = bind_new_array();
  glBindBuffer(GL_ARRAY_BUFFER, world_buffer_);
  set_attributes(0, {3, 3, 4, 4}, sizeof(WorldVertex), 0);
  sprite_array_ = bind_new_array();
  glBindBuffer(GL_ARRAY_BUFFER, instance_buffer_);
  set_attributes(0, {3, 3, 3, 4, 1}, sizeof(Sprite), 1);
  for (std::size_t i = 0; i < shape_count; ++i) {
    const std::vector<ShapeVertex> vertices = triangles_of(static_cast<Shape>(i));
    shapes_[i] = {bind_new_array(), static_cast<int>(vertices.size())};
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    upload(buffer, vertices, GL_STATIC_DRAW);
    set_attributes(0, {3, 3}, sizeof(ShapeVertex), 0);
    glBindBuffer(GL_ARRAY_BUFFER, instance_buffer_);
    set_attributes(2, {3, 3, 3, 3, 4}, sizeof(Solid), 1);
  }
}

void Renderer::show(const std::shared_ptr<const Scenery>& scenery) {
  if (scenery != scenery_) {
    scenery_ = scenery;
    mesh_ = nullptr;
    has_lightmap_ = false;
    baked_ = 0;
  }
  if (!scenery_) return;
  if (mesh_ == nullptr && scenery_->mesh() != nullptr) {
    mesh_ = scenery_->mesh();
    upload(world_buffer_, mesh_->vertices, GL_STATIC_DRAW);
  }
  if (!has_lightmap_ && scenery_->lightmap() != nullptr) {
    has_lightmap_ = true;
    upload(lightmap_, *scenery_->lightmap());
  }
  if (has_lightmap_) baked_ = std::min(1.F, baked_ + 0.1F);
}

void Renderer::set_frame(const Picture& picture, float aspect) const {
  const Camera& camera = picture.camera;
  const Colour fog = picture.murk.a > 0 ? picture.murk : Colour{0.50F, 0.54F, 0.62F, 1.F / 7000};
  FrameBlock block{{camera.eye, picture.seconds},
                   {tb::right(camera.angles), 1 / (camera.slope() * aspect)},
                   {tb::up(camera.angles), 1 / camera.slope()},
                   {tb::forward(camera.angles), Camera::nearest},
                   {{fog.r, fog.g, fog.b}, fog.a},
                   {sunward, baked_}};
  std::array<Flash, 4> nearest{};
  const auto distance = [&](const Flash& flash) {
    return tb::distance(flash.position, camera.eye) - flash.radius;
  };
  const auto end =
      std::partial_sort_copy(picture.flashes.begin(), picture.flashes.end(), nearest.begin(), nearest.end(),
                             [&](const Flash& a, const Flash& b) { return distance(a) < distance(b); });
  for (std::size_t i = 0; i < static_cast<std::size_t>(end - nearest.begin()); ++i) {
    const auto& [position, radius, colour] = nearest[i];
    block.flash_places[i] = {position, 1 / radius};
    block.flash_colours[i] = {{colour.r, colour.g, colour.b}};
  }
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, frame_buffer_);
  glBufferData(GL_UNIFORM_BUFFER, sizeof block, &block, GL_STREAM_DRAW);
}

void Renderer::draw_world(const Picture& picture, const WorldMesh& mesh) const {
  glBindVertexArray(world_array_);
  glUseProgram(world_program_);
  const GLint pose = glGetUniformLocation(world_program_, "pose");
  const GLint pivot = glGetUniformLocation(world_program_, "pivot");
  glUniform4f(pose, 0, 0, 0, 0);
  glUniform3f(pivot, 0, 0, 0);
  draw_range(mesh.opaque);
  for (std::size_t i = 0; i < std::min(mesh.movers.size(), picture.movers.size()); ++i) {
    const auto& [offset, yaw] = picture.movers[i];
    const auto& [range, centre] = mesh.movers[i];
    glUniform4f(pose, offset.x, offset.y, offset.z, yaw * std::numbers::pi_v<float> / 180);
    glUniform3f(pivot, centre.x, centre.y, centre.z);
    draw_range(range);
  }
  glUseProgram(sky_program_);
  draw_range(mesh.sky);
}

void Renderer::draw_solids(const Solids& solids) const {
  glUseProgram(solid_program_);
  for (std::size_t i = 0; i < shape_count; ++i) {
    const std::vector<Solid>& instances = solids.of(static_cast<Shape>(i));
    if (instances.empty()) continue;
    upload(instance_buffer_, instances, GL_STREAM_DRAW);
    glBindVertexArray(shapes_[i].array);
    glDrawArraysInstanced(GL_TRIANGLES, 0, shapes_[i].vertices, static_cast<GLsizei>(instances.size()));
  }
}

void Renderer::draw_translucent(const Picture& picture) const {
  glDisable(GL_CULL_FACE);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glDepthMask(GL_FALSE);
  if (mesh_ != nullptr) {
    glBindVertexArray(world_array_);
    glUseProgram(fluid_program_);
    draw_range(mesh_->clear);
  }
  upload(instance_buffer_, picture.sprites, GL_STREAM_DRAW);
  glBindVertexArray(sprite_array_);
  glUseProgram(sprite_program_);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(picture.sprites.size()));
  glDepthMask(GL_TRUE);
  glDisable(GL_BLEND);
  glEnable(GL_CULL_FACE);
}

void Renderer::draw(const Picture& picture, int width, int height) {
  glViewport(0, 0, width, height);
  glClear(GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glEnable(GL_CULL_FACE);
  set_frame(picture, static_cast<float>(width) / static_cast<float>(std::max(height, 1)));
  glActiveTexture(GL_TEXTURE1);
  glBindTexture(GL_TEXTURE_2D, lightmap_);
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_2D, patterns_);

  draw_solids(picture.solids);
  if (mesh_ != nullptr) draw_world(picture, *mesh_);
  glBindVertexArray(empty_array_);
  glUseProgram(backdrop_program_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  draw_translucent(picture);
  // The weapon takes the nearest depths, so that it enters no wall.
  set_depth_range(0, 0.01F);
  draw_solids(picture.in_hand);
  set_depth_range(0, 1);
}

}  // namespace window
