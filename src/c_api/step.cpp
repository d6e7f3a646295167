#include "c_api/step.hpp"

#include "c_api/values.hpp"

using namespace tb::c;

tb_status tb_step_get_info(tb_context* tb, tb_step step, tb_step_info* info) {
  return call(tb, __func__, [&](Context& context) {
    const tb::Step& running = context.get<LentStep>(step.id).step();
    write_sized(info, "info",
                {.client = running.client().seat,
                 .tick_rate = running.rate().hz,
                 .dt = running.dt(),
                 .tick = running.tick().number});
  });
}

tb_status tb_step_input(tb_context* tb, tb_step step, void* command, size_t size) {
  return call(tb, __func__, [&](Context& context) {
    auto& lent = context.get<LentStep>(step.id);
    const HostType& type = lent.game.only(TB_COMMAND, command, size);
    type.copy(lent.step().input(type.key()), command);
  });
}

tb_status tb_step_tuning(tb_context* tb, tb_step step, void* tuning, size_t size) {
  return call(tb, __func__, [&](Context& context) {
    auto& lent = context.get<LentStep>(step.id);
    const HostType& type = lent.game.only(TB_TUNING, tuning, size);
    type.copy(lent.step().tuning(type.key()), tuning);
  });
}

tb_status tb_step_is_authoritative(tb_context* tb, tb_step step) {
  return call(tb, __func__, [&](Context& context) {
    return ok_if(context.get<LentStep>(step.id).step().is_authoritative());
  });
}

tb_status tb_step_effect(tb_context* tb, tb_step step, tb_type_id type, uint32_t index, void* effect,
                         size_t size) {
  return call(tb, __func__, [&](Context& context) {
    auto& lent = context.get<LentStep>(step.id);
    const HostType& wanted = lent.game.type(type, TB_EFFECT, effect, size);
    return ok_if(wanted.copy_row(lent.step().effects(wanted.key()), index, effect));
  });
}

tb_status tb_step_next_entity(tb_context* tb, tb_step step, tb_type_id type, tb_row* row, void* state,
                              size_t size) {
  return call(tb, __func__, [&](Context& context) {
    auto& lent = context.get<LentStep>(step.id);
    const HostType& entity = lent.game.type(type, TB_ENTITY, state, size);
    return entity.copy_next(lent.step().own(entity.key()), row, state,
                            [&](tb::EntityId) { return lent.step().client(); });
  });
}

tb_status tb_step_set(tb_context* tb, tb_step step, tb_type_id type, tb_entity_id entity, const void* state,
                      size_t size) {
  return call(tb, __func__, [&](Context& context) {
    auto& lent = context.get<LentStep>(step.id);
    const HostType& wanted = lent.game.type(type, TB_ENTITY, state, size);
    for (const auto [id, first_byte] : tb::Rows<tb::EntityId, std::byte>(lent.step().own(wanted.key()))) {
      if (id.value != entity) continue;
      wanted.copy(state, &first_byte);
      return TB_OK;
    }
    return TB_NONE;
  });
}

tb_status tb_step_next_batch(tb_context* tb, tb_step step, tb_type_id type, tb_batch* batch, size_t size) {
  return call(tb, __func__, [&](Context& context) {
    auto& lent = context.get<LentStep>(step.id);
    const HostType& entity = lent.game.type(type, TB_ENTITY, batch, size);
    const bool is_shared = entity.def.sharing == TB_SHARING_SHARED;
    return entity.lend_next(is_shared ? lent.step().shared(entity.key()) : lent.step().own(entity.key()),
                            *batch);
  });
}

tb_status tb_step_spawn(tb_context* tb, tb_step step, tb_type_id type, const void* state, size_t size,
                        tb_entity_id* entity) {
  return call(tb, __func__, [&](Context& context) {
    auto& lent = context.get<LentStep>(step.id);
    present(entity, "entity");
    *entity = lent.step().spawn(lent.game.type(type, TB_ENTITY, state, size).key(), state).value;
    return ok_if(*entity != 0);
  });
}

tb_status tb_step_despawn(tb_context* tb, tb_step step, tb_entity_id entity) {
  return call(tb, __func__,
              [&](Context& context) { context.get<LentStep>(step.id).step().despawn({entity}); });
}

tb_status tb_step_emit(tb_context* tb, tb_step step, tb_type_id type, const void* event, size_t size) {
  return call(tb, __func__, [&](Context& context) {
    auto& lent = context.get<LentStep>(step.id);
    lent.step().emit(lent.game.type(type, TB_EVENT, event, size).key(), event);
  });
}

tb_status tb_step_claim(tb_context* tb, tb_step step, tb_type_id type, tb_entity_id entity, void** state,
                        size_t size) {
  return call(tb, __func__, [&](Context& context) {
    auto& lent = context.get<LentStep>(step.id);
    const HostType& wanted = lent.game.type(type, TB_ENTITY, state, size);
    wanted.check(TB_SHARING_TRANSFERABLE);
    *state = lent.step().claim(wanted.key(), {entity});
    return ok_if(*state != nullptr);
  });
}

tb_status tb_step_release(tb_context* tb, tb_step step, tb_entity_id entity) {
  return call(tb, __func__,
              [&](Context& context) { context.get<LentStep>(step.id).step().release({entity}); });
}

tb_status tb_step_find_shared(tb_context* tb, tb_step step, tb_type_id type, tb_entity_id entity, void* state,
                              size_t size) {
  return call(tb, __func__, [&](Context& context) {
    auto& lent = context.get<LentStep>(step.id);
    const HostType& wanted = lent.game.type(type, TB_ENTITY, state, size);
    wanted.check(TB_SHARING_SHARED);
    return wanted.copy_found(lent.step().shared(wanted.key(), {entity}), state);
  });
}

tb_status tb_step_touch(tb_context* tb, tb_step step, tb_type_id type, tb_entity_id entity, void** state,
                        size_t size) {
  return call(tb, __func__, [&](Context& context) {
    auto& lent = context.get<LentStep>(step.id);
    const HostType& wanted = lent.game.type(type, TB_ENTITY, state, size);
    wanted.check(TB_SHARING_SHARED);
    *state = lent.step().touch(wanted.key(), {entity});
    return ok_if(*state != nullptr);
  });
}

tb_status tb_step_nth(tb_context* tb, tb_step step, tb_type_id type, uint32_t number, tb_entity_id* entity) {
  return call(tb, __func__, [&](Context& context) {
    auto& lent = context.get<LentStep>(step.id);
    return give_id(lent.step().nth(lent.game.type(type, TB_ENTITY).key(), number), entity);
  });
}

tb_status tb_step_view(tb_context* tb, tb_step step, tb_view* view) {
  return call(tb, __func__, [&](Context& context) {
    auto& lent = context.get<LentStep>(step.id);
    present(view, "view");
    *view = lent.current.lend(lent.step().view());
  });
}

tb_status tb_step_view_near(tb_context* tb, tb_step step, tb_type_id type, tb_vec3 centre, float radius,
                            tb_view* view) {
  return call(tb, __func__, [&](Context& context) {
    auto& lent = context.get<LentStep>(step.id);
    const HostType& entity = lent.game.type(type, TB_ENTITY);
    present(view, "view");
    if (!lent.step().is_located(entity.key()))
      refuse(TB_WRONG_TYPE, entity.name + " has no field that locates it");
    lent.nearby.take_back();
    *view = lent.nearby.lend(lent.step().view_near(entity.key(), from_c(centre), radius));
  });
}

tb_status tb_step_previous_view(tb_context* tb, tb_step step, tb_view* view) {
  return call(tb, __func__, [&](Context& context) {
    auto& lent = context.get<LentStep>(step.id);
    present(view, "view");
    *view = lent.previous.lend(lent.step().previous_view());
  });
}

tb_status tb_step_history(tb_context* tb, tb_step step, tb_tick tick, tb_view* view) {
  return call(tb, __func__, [&](Context& context) {
    auto& lent = context.get<LentStep>(step.id);
    present(view, "view");
    const tb::Tick shown = std::min(tb::Tick{std::max<tb_tick>(tick, 0)}, lent.step().tick() - 1);
    LentStep::Past& past = lent.history[static_cast<std::size_t>(shown.number & 1)];
    if (std::exchange(past.tick, shown) != shown) past.view.take_back();
    *view = past.view.lend(lent.step().history(shown));
  });
}
