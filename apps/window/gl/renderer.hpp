#pragma once

#include <tickback/result.hpp>

#include "window/scene/scenery.hpp"

namespace window {

/// Draws Pictures with OpenGL 3.3 or WebGL 2. What it makes there lasts as long as the context, which must be
/// current.
class Renderer {
 public:
  /// `sharp_textures` is dear without a graphics card.
  [[nodiscard]] static tb::Result<Renderer> create(bool sharp_textures);

  /// Takes whatever of the scenery has become ready. Null draws only the sky.
  void show(const std::shared_ptr<const Scenery>& scenery);
  void draw(const Picture& picture, int width, int height);

 private:
  using Name = unsigned;

  struct Mesh {
    Name array = 0;
    int vertices = 0;
  };

  Renderer() = default;

  [[nodiscard]] tb::Result<> link_programs();
  void make_buffers();
  void set_frame(const Picture& picture, float aspect) const;
  void draw_world(const Picture& picture, const WorldMesh& mesh) const;
  void draw_solids(const Solids& solids) const;
  void draw_translucent(const Picture& picture) const;

  Name world_program_ = 0, fluid_program_ = 0, sky_program_ = 0, backdrop_program_ = 0;
  Name solid_program_ = 0, sprite_program_ = 0;
  Name frame_buffer_ = 0, world_buffer_ = 0, instance_buffer_ = 0;
  Name world_array_ = 0, sprite_array_ = 0, empty_array_ = 0;
  Name patterns_ = 0, lightmap_ = 0;
  std::array<Mesh, shape_count> shapes_;

  std::shared_ptr<const Scenery> scenery_;
  const WorldMesh* mesh_ = nullptr;  ///< The scenery's, once it is uploaded.
  bool has_lightmap_ = false;
  float baked_ = 0;  ///< Rises to 1 once the lightmap is there.
};

}  // namespace window
