// gallery_server [HOST:PORT] serves until a player leaves.

#include <stdio.h>

#include "gallery.h"

static const char level[] =
    "{ \"classname\" \"worldspawn\" {\n"
    "( -1024 0 0 ) ( -1024 1 0 ) ( -1024 0 1 ) floor 0 0 0 1 1\n"
    "( 1024 0 0 ) ( 1024 0 1 ) ( 1024 1 0 ) floor 0 0 0 1 1\n"
    "( 0 -1024 0 ) ( 0 -1024 1 ) ( 1 -1024 0 ) floor 0 0 0 1 1\n"
    "( 0 1024 0 ) ( 1 1024 0 ) ( 0 1024 1 ) floor 0 0 0 1 1\n"
    "( 0 0 -16 ) ( 1 0 -16 ) ( 0 1 -16 ) floor 0 0 0 1 1\n"
    "( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 ) floor 0 0 0 1 1\n"
    "} }\n"
    "{ \"classname\" \"info_player_start\" \"origin\" \"0 0 24\" }\n";

static void begin(tb_context* tb, tb_server server, void* user) {
  (void)user;
  tb_entity_id id;
  tb_server_spawn(tb, server, DUCK, TB_NOBODY, &(Duck){{500, 0, 100}}, sizeof(Duck), &id);
}

static void join(tb_context* tb, tb_server server, tb_client_id client, void* user) {
  const Gallery* gallery = user;
  Player player = {0};
  float yaw;
  tb_entity_id id;
  tb_world_spawn_point(tb, gallery->world, 0, &player.body.origin, &yaw);
  tb_server_spawn(tb, server, PLAYER, client, &player, sizeof player, &id);
}

static void tick_world(tb_context* tb, tb_server server, void* user) {
  (void)user;
  tb_server_info info = {.size = sizeof info};
  tb_server_get_info(tb, server, &info);
  Duck duck;
  for (tb_row row = {0}; tb_server_next_entity(tb, server, DUCK, &row, &duck, sizeof duck) == TB_OK;) {
    duck.position.y = 250 * tb_sin((float)(info.tick % 360));
    tb_server_set(tb, server, DUCK, row.entity, &duck, sizeof duck);
  }
}

static void resolve(tb_context* tb, tb_server server, void* user) {
  Gallery* gallery = user;
  tb_event event;
  Shot shot;
  for (uint32_t i = 0; tb_server_event(tb, server, SHOT, i, &event, &shot, sizeof shot) == TB_OK; ++i) {
    Duck duck;
    if (tb_server_find(tb, server, DUCK, shot.victim, &duck, sizeof duck) != TB_OK) continue;
    const float flown_on = duck.position.y - shot.point.y;
    ++gallery->hits;
    gallery->hits_by_rewinding += flown_on > DUCK_RADIUS || flown_on < -DUCK_RADIUS;
  }
}

static void leave(tb_context* tb, tb_server server, tb_client_id client, tb_reason reason, void* user) {
  (void)tb, (void)server, (void)client, (void)reason;
  ((Gallery*)user)->is_over = true;
}

int main(int argc, char** argv) {
  tb_context tb;
  open_strictly(&tb);

  tb_game_def def = gallery_def();
  def.begin = begin;
  def.join = join;
  def.tick_world = tick_world;
  def.resolve = resolve;
  def.leave = leave;
  tb_game game;
  tb_game_create(&tb, &def, &game);

  tb_address address;
  tb_socket socket;
  char text[48];
  tb_address_resolve(&tb, argc > 1 ? argv[1] : "127.0.0.1:27600", &address);
  tb_socket_bind(&tb, &address, &socket);
  tb_socket_address(&tb, socket, &address);
  tb_address_format(&tb, &address, text, sizeof text);
  printf("Listening on %s\n", text);
  fflush(stdout);

  Gallery gallery = {0};
  const tb_server_config config = {.size = sizeof config,
                                   .snapshot_rate = 32,
                                   .level = (const uint8_t*)level,
                                   .level_size = sizeof level - 1,
                                   .user = &gallery};
  tb_server server;
  tb_server_create(&tb, game, &config, tb_now(), &server);

  tb_server_info info = {.size = sizeof info};
  while (!gallery.is_over) {
    const tb_time now = tb_now();
    tb_server_read_socket(&tb, server, socket, now);
    tb_server_update(&tb, server, now);
    tb_server_write_socket(&tb, server, socket);
    tb_server_get_info(&tb, server, &info);
    tb_sleep_until(info.next_tick_at);
  }
  tb_server_shut_down(&tb, server);
  tb_server_write_socket(&tb, server, socket);

  printf("%d hits, %d of them where the duck no longer was; %d commands came late\n", gallery.hits,
         gallery.hits_by_rewinding, (int)(info.commands_starved + info.commands_clamped));
  return tb_context_close(&tb);
}
