// JavaScript cannot make a function pointer. So each callback of the C ABI is an import, which
// src/callbacks.ts supplies, and these functions fill the pointers in.

#include <tickback/tickback.h>

#include "imports.hpp"

namespace javascript {

FROM_JAVASCRIPT(load) const char* load(tb_context*, const uint8_t* level, size_t size, void* user);
FROM_JAVASCRIPT(step) void step(tb_context*, tb_step step, void* user);
FROM_JAVASCRIPT(begin) void begin(tb_context*, tb_server server, void* user);
FROM_JAVASCRIPT(join) void join(tb_context*, tb_server server, tb_client_id client, void* user);
FROM_JAVASCRIPT(tickWorld) void tick_world(tb_context*, tb_server server, void* user);
FROM_JAVASCRIPT(resolve) void resolve(tb_context*, tb_server server, void* user);
FROM_JAVASCRIPT(leave)
void leave(tb_context*, tb_server server, tb_client_id client, tb_reason reason, void* user);
FROM_JAVASCRIPT(relevance)
float relevance(tb_context*, tb_server server, const tb_viewer* viewer, tb_entity_id entity, void* user);
FROM_JAVASCRIPT(admit) const char* admit(tb_context*, const tb_applicant* applicant, void* user);

FROM_JAVASCRIPT(hitboxes) uint32_t hitboxes(tb_context*, const void* state, tb_hitbox* hitboxes, void* user);
FROM_JAVASCRIPT(moveShared)
void move_shared(tb_context*, void* state, const tb_shared_step* step, void* user);

FROM_JAVASCRIPT(beforeFrame) void before_frame(tb_context*, tb_client client, tb_time now, void* user);
FROM_JAVASCRIPT(afterFrame) void after_frame(tb_context*, tb_client client, tb_time now, void* user);

FROM_JAVASCRIPT(sweep)
void sweep(const tb_vec3* from, const tb_vec3* to, const tb_bounds* box, tb_trace* trace, void* user);

}  // namespace javascript

/// `relevance` is dear, so a game that has none is not asked.
FOR_JAVASCRIPT void ts_fill_game(tb_game_def* def, bool has_relevance) {
  def->load = javascript::load;
  def->step = javascript::step;
  def->begin = javascript::begin;
  def->join = javascript::join;
  def->tick_world = javascript::tick_world;
  def->resolve = javascript::resolve;
  def->leave = javascript::leave;
  if (has_relevance) def->relevance = javascript::relevance;
}

FOR_JAVASCRIPT void ts_fill_type(tb_type_def* def, bool has_hitboxes, bool has_move) {
  if (has_hitboxes) def->hitboxes = javascript::hitboxes;
  if (has_move) def->move_shared = javascript::move_shared;
}

FOR_JAVASCRIPT void ts_fill_server(tb_server_config* config) { config->admit = javascript::admit; }

FOR_JAVASCRIPT void ts_fill_seat(tb_seat* seat) {
  seat->before_frame = javascript::before_frame;
  seat->after_frame = javascript::after_frame;
}

FOR_JAVASCRIPT void ts_fill_world(tb_world_def* def) { def->sweep = javascript::sweep; }
