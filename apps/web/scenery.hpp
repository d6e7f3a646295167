#pragma once

#include <string_view>
#include <tickback/datagram.hpp>

#include "window/scene/scenery.hpp"

// A page has no threads, so a worker with its own copy of this module makes the scenery, and sends it as
// bytes.

namespace web {

/// For the worker. `map` is a level's source.
void make_scenery(std::string_view map);
/// Takes what `make_scenery` has posted: first the mesh, and then the lightmap.
void take_scenery(tb::Bytes bytes, window::Scenery& scenery);

}  // namespace web
