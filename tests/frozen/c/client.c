// gallery_client [HOST:PORT] strafes and shoots until it has seen six hits.

#include <stdio.h>

#include "gallery.h"

// Stands in for a player: looks at the duck as this frame draws it.
static Input play(tb_context* tb, tb_client client) {
  tb_view view;
  Player me;
  Duck duck;
  tb_client_view(tb, client, &view);
  if (tb_view_next_own(tb, view, PLAYER, &(tb_row){0}, &me, sizeof me) != TB_OK ||
      tb_view_next_entity(tb, view, DUCK, &(tb_row){0}, &duck, sizeof duck) != TB_OK) {
    return (Input){.fire = false};
  }
  const tb_vec3 eye = me.body.origin;
  const tb_vec3 gap = {duck.position.x - eye.x, duck.position.y - eye.y, duck.position.z - eye.z};
  return (Input){.aim = tb_angles_of(gap), .side = eye.y > 0 ? 200 : -200, .fire = true};
}

static int count_hits(tb_context* tb, tb_client client, tb_client_id me, tb_event_status status) {
  int hits = 0;
  tb_event event;
  Shot shot;
  for (uint32_t i = 0; tb_client_event(tb, client, SHOT, i, &event, &shot, sizeof shot) == TB_OK; ++i)
    hits += event.source == me && event.status == status && shot.victim != 0;
  return hits;
}

int main(int argc, char** argv) {
  tb_context tb;
  open_strictly(&tb);

  const tb_game_def def = gallery_def();
  tb_game game;
  tb_game_create(&tb, &def, &game);

  Gallery gallery = {0};
  tb_client_config config = {.size = sizeof config, .name = "Gunner", .user = &gallery};
  tb_socket socket;
  tb_client client;
  tb_address_resolve(&tb, argc > 1 ? argv[1] : "127.0.0.1:27600", &config.server);
  tb_socket_bind_to_reach(&tb, &config.server, &socket);
  tb_client_create(&tb, game, &config, tb_now(), &client);

  int seen = 0;
  int confirmed = 0;
  tb_client_info info = {.size = sizeof info};
  while (info.state != TB_STATE_DISCONNECTED) {
    const tb_time now = tb_now();
    const Input input = play(&tb, client);
    tb_client_read_socket(&tb, client, socket, now);
    tb_client_input(&tb, client, &input, sizeof input);
    tb_client_update(&tb, client, now);
    tb_client_write_socket(&tb, client, socket);

    tb_client_get_info(&tb, client, &info);
    seen += count_hits(&tb, client, info.id, TB_EVENT_STARTED);
    confirmed += count_hits(&tb, client, info.id, TB_EVENT_CONFIRMED);
    if (seen >= 6) tb_client_leave(&tb, client);
    tb_sleep_until(now + 4 * TB_MILLISECOND);
  }
  tb_context_close(&tb);

  if (info.reason != TB_REASON_LEFT) {
    fprintf(stderr, "Disconnected, with tb_reason %d\n", (int)info.reason);
    return 1;
  }
  printf("%d hits on screen, %d confirmed\n", seen, confirmed);
  return 0;
}
