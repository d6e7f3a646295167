#include "gallery.h"

#include <stdio.h>
#include <stdlib.h>

static const tb_field_def input_fields[] = {
    TB_FIELD(Input, aim, TB_ANGLES, .latch = TB_LATCH_LOOK),
    TB_FIELD(Input, side, TB_INT, .min = -320, .max = 320),
    TB_FIELD(Input, fire, TB_BOOL, .latch = TB_LATCH_TRIGGER),
};

static const tb_field_def player_fields[] = {
    TB_FIELD(Player, body.origin, TB_VEC3, .step = 1.F / 256, .limit = 4096, .lerp = true),
    TB_FIELD(Player, body.velocity, TB_VEC3, .step = 1.F / 256, .limit = 4096, .owner_only = true),
    TB_FIELD(Player, cooldown, TB_UINT, .max = 32, .owner_only = true),
};

static const tb_field_def duck_fields[] = {
    TB_FIELD(Duck, position, TB_VEC3, .step = 1.F / 16, .limit = 4096, .lerp = true),
};

static const tb_shape_def duck_shape = {
    .size = sizeof duck_shape, .at = "position", .hitbox = {.shape = TB_SHAPE_SPHERE, .radius = DUCK_RADIUS}};

static const tb_field_def shot_fields[] = {
    TB_FIELD(Shot, victim, TB_ENTITY_ID),
    TB_FIELD(Shot, point, TB_VEC3),
};

static const tb_type_def types[] = {
    [INPUT] = TB_TYPE(Input, input_fields, TB_COMMAND),
    [PLAYER] = TB_TYPE(Player, player_fields, TB_ENTITY, .per_client = 1),
    [DUCK] = TB_TYPE(Duck, duck_fields, TB_ENTITY, .unowned = 1, .shapes = &duck_shape, .shape_count = 1),
    [SHOT] = TB_TYPE(Shot, shot_fields, TB_EVENT),
};

// The level is the text of a .map. This gallery has only ever one.
static const char* load(tb_context* tb, const uint8_t* level, size_t level_size, void* user) {
  Gallery* gallery = user;
  const tb_status status = tb_world_parse_map(tb, (const char*)level, level_size, "level", &gallery->world);
  return status == TB_OK ? NULL : tb_error_message(tb);
}

static void shoot(tb_context* tb, tb_step step, tb_world world, tb_angles aim) {
  tb_view screen;  // The frame that the player saw, even on the server.
  tb_step_view(tb, step, &screen);
  Player drawn;
  if (tb_view_next_own(tb, screen, PLAYER, &(tb_row){0}, &drawn, sizeof drawn) != TB_OK) return;

  tb_hit hit;
  tb_view_raycast(tb, screen, &(tb_ray){drawn.body.origin, tb_forward(aim), 2048}, world, &hit);
  tb_step_emit(tb, step, SHOT, &(Shot){hit.entity, hit.point}, sizeof(Shot));
}

// On both ends. The client predicts it, and replays it.
static void run_step(tb_context* tb, tb_step step, void* user) {
  const Gallery* gallery = user;
  tb_step_info info = {.size = sizeof info};
  Input input;
  Player me;
  tb_row row = {0};
  tb_step_get_info(tb, step, &info);
  tb_step_input(tb, step, &input, sizeof input);
  if (tb_step_next_entity(tb, step, PLAYER, &row, &me, sizeof me) != TB_OK) return;

  const tb_quake_command wish = {.aim = input.aim, .side = input.side};
  tb_quake_move(tb, gallery->world, &me.body, &wish, NULL, TB_SECOND / info.tick_rate);
  if (me.cooldown > 0) --me.cooldown;
  if (input.fire && me.cooldown == 0) {
    me.cooldown = 32;
    shoot(tb, step, gallery->world, input.aim);
  }
  tb_step_set(tb, step, PLAYER, row.entity, &me, sizeof me);
}

tb_game_def gallery_def(void) {
  return (tb_game_def){.size = sizeof(tb_game_def),
                       .types = types,
                       .type_count = sizeof types / sizeof *types,
                       .load = load,
                       .step = run_step};
}

static void give_up(tb_status status, const char* message, void* user) {
  (void)status, (void)user;
  fprintf(stderr, "%s\n", message);
  exit(EXIT_FAILURE);
}

void open_strictly(tb_context* tb) {
  const tb_context_config config = {.size = sizeof config, .on_error = give_up};
  if (tb_context_open(tb, &config) != TB_OK) give_up(TB_BROKEN, "the context would not open", NULL);
}
