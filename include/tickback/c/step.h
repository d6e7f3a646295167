// One command of one client. It reaches only what that client can know, which is why it can be predicted. Its
// handle lasts until the callback returns, or until the next turn is asked for.

#ifndef TICKBACK_C_STEP_H
#define TICKBACK_C_STEP_H

#include <tickback/c/view.h>

// NOLINTBEGIN(readability-identifier-naming)
TB_BEGIN

typedef struct tb_step_info {
  uint32_t size;
  tb_client_id client;
  int32_t tick_rate;
  float dt;      ///< One tick, in seconds.
  tb_tick tick;  ///< The tick at which the command is due. It is the same on both ends.
} tb_step_info;

TB_C_API tb_status tb_step_get_info(tb_context* tb, tb_step step, tb_step_info* info);
/// Returns TB_OK for the one run of this command whose outcome stands, and TB_NONE for a prediction or a
/// replay, which the server runs too. Use it only to write logs and the like.
TB_C_API tb_status tb_step_is_authoritative(tb_context* tb, tb_step step);
/// Lists the effects that this command runs, oldest first.
TB_C_API tb_status tb_step_effect(tb_context* tb, tb_step step, tb_type_id type, uint32_t index, void* effect,
                                  size_t size);
TB_C_API tb_status tb_step_input(tb_context* tb, tb_step step, void* command, size_t size);
TB_C_API tb_status tb_step_tuning(tb_context* tb, tb_step step, void* tuning, size_t size);

/// Goes through the client's entities of a type. Hand back what you change with `tb_step_set`.
TB_C_API tb_status tb_step_next_entity(tb_context* tb, tb_step step, tb_type_id type, tb_row* row,
                                       void* state, size_t size);
TB_C_API tb_status tb_step_set(tb_context* tb, tb_step step, tb_type_id type, tb_entity_id entity,
                               const void* state, size_t size);
/// Lends the client's entities of a type until the step ends, to be changed in place. For a shared type it
/// lends those that the client is predicting, to be read only.
TB_C_API tb_status tb_step_next_batch(tb_context* tb, tb_step step, tb_type_id type, tb_batch* batch,
                                      size_t size);
/// Makes an entity that the client owns. Returns TB_NONE if the client is at its capacity for that type.
TB_C_API tb_status tb_step_spawn(tb_context* tb, tb_step step, tb_type_id type, const void* state,
                                 size_t size, tb_entity_id* entity);
/// Despawns an entity. It does nothing unless the client owns that entity.
TB_C_API tb_status tb_step_despawn(tb_context* tb, tb_step step, tb_entity_id entity);
TB_C_API tb_status tb_step_emit(tb_context* tb, tb_step step, tb_type_id type, const void* event,
                                size_t size);

/// Makes the client the owner of a transferable entity that its view shows, as when it enters a car, and
/// lends its state until the step ends. TB_NONE if another client owns it, or this one owns as many as it
/// may.
TB_C_API tb_status tb_step_claim(tb_context* tb, tb_step step, tb_type_id type, tb_entity_id entity,
                                 void** state, size_t size);
/// Leaves one of the client's transferable entities with no owner, in the state that this step ends with.
TB_C_API tb_status tb_step_release(tb_context* tb, tb_step step, tb_entity_id entity);
/// Copies one shared entity, as predicted or else as the view shows it.
TB_C_API tb_status tb_step_find_shared(tb_context* tb, tb_step step, tb_type_id type, tb_entity_id entity,
                                       void* state, size_t size);
/// Lends a shared entity for this step to change, until the next such call. The server's step gets it with
/// every earlier touch applied, so decide from this state. TB_NONE if it is gone.
TB_C_API tb_status tb_step_touch(tb_context* tb, tb_step step, tb_type_id type, tb_entity_id entity,
                                 void** state, size_t size);
/// As `tb_view_nth`, without the cost of building the whole view.
TB_C_API tb_status tb_step_nth(tb_context* tb, tb_step step, tb_type_id type, uint32_t number,
                               tb_entity_id* entity);

/// The frame that the player was looking at when giving this command. Ask only when shooting.
TB_C_API tb_status tb_step_view(tb_context* tb, tb_step step, tb_view* view);
/// Like `tb_step_view`, but lists only others' entities of one type that were located near a point. It is
/// cheap enough for every step, and lasts until the next such call. The type needs a field with `locates`.
TB_C_API tb_status tb_step_view_near(tb_context* tb, tb_step step, tb_type_id type, tb_vec3 centre,
                                     float radius, tb_view* view);
/// The view of the previous command, for sweeping between that view and this command's.
TB_C_API tb_status tb_step_previous_view(tb_context* tb, tb_step step, tb_view* view);
/// The world as the server had it at an earlier tick. On a client it shows no other entities. The views of
/// two consecutive ticks can be held at once.
TB_C_API tb_status tb_step_history(tb_context* tb, tb_step step, tb_tick tick, tb_view* view);

TB_END
// NOLINTEND(readability-identifier-naming)

#endif
