// A shooting gallery: players run as in Quake, and shoot at a duck that the server flies to and fro.

#ifndef GALLERY_H
#define GALLERY_H

#include <tickback/tickback.h>

// NOLINTBEGIN(readability-identifier-naming)
enum { INPUT, PLAYER, DUCK, SHOT };
// NOLINTEND(readability-identifier-naming)

typedef struct Input {
  tb_angles aim;
  int16_t side;
  bool fire;
} Input;

typedef struct Player {
  tb_quake_body body;
  uint8_t cooldown;
} Player;

typedef struct Duck {
  tb_vec3 position;
} Duck;

typedef struct Shot {
  tb_entity_id victim;
  tb_vec3 point;
} Shot;

#define DUCK_RADIUS 6.F

/// What each end keeps: the `user` of its callbacks.
typedef struct Gallery {
  tb_world world;
  int hits, hits_by_rewinding;  ///< On the server.
  bool is_over;
} Gallery;

/// Opens a context in which any failure ends the program, so that no call needs checking.
void open_strictly(tb_context* tb);

/// The types, the level and the step. The server adds its own rules.
tb_game_def gallery_def(void);

#endif
