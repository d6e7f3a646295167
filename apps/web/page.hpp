#pragma once

#include <cstddef>
#include <cstdint>

// What the arena asks of its page. page/imports.ts supplies these, and exports.cpp has what the page may ask
// in return. Bytes last for the call, text is UTF-8, and a colour is 0xRRGGBBAA.

#ifdef __EMSCRIPTEN__
#define PAGE_IMPORT(name) __attribute__((import_module("page"), import_name(#name)))
#define PAGE_EXPORT extern "C" __attribute__((used, visibility("default")))
#else
#define PAGE_IMPORT(name)
#define PAGE_EXPORT extern "C"
#endif

namespace page {

PAGE_IMPORT(sendDatagram) void send_datagram(const void* bytes, std::size_t size);

/// Has a worker make the scenery of a map, and drops any that is still being made.
PAGE_IMPORT(prepareScenery) void prepare_scenery(const void* map, std::size_t size);
/// In that worker, hands over the mesh and then the lightmap.
PAGE_IMPORT(postScenery) void post_scenery(const void* bytes, std::size_t size);

// The HUD's canvas, in the units of window::Canvas.

PAGE_IMPORT(hudWidth) float hud_width();
PAGE_IMPORT(hudHeight) float hud_height();
/// Writes the width and then the height to `extent`.
PAGE_IMPORT(measureText)
void measure_text(const char* text, std::size_t size, int font, float wrap_width, float* extent);
PAGE_IMPORT(drawText)
void draw_text(const char* text, std::size_t size, int font, float wrap_width, float x, float y,
               std::uint32_t colour);
PAGE_IMPORT(fill)
void fill(float x, float y, float width, float height, std::uint32_t colour, float rounding);
PAGE_IMPORT(fade) void fade(float x, float y, float width, float height, std::uint32_t colour);
PAGE_IMPORT(line)
void line(float from_x, float from_y, float to_x, float to_y, std::uint32_t colour, float thickness);
PAGE_IMPORT(arc)
void arc(float x, float y, float radius, float from_degrees, float to_degrees, std::uint32_t colour,
         float thickness);

}  // namespace page
