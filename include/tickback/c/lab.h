// A whole match in virtual time, over simulated links. One seed and one sequence of calls give one result.
// The lab feeds, updates and destroys its server and clients; all other calls work on them as usual.

#ifndef TICKBACK_C_LAB_H
#define TICKBACK_C_LAB_H

#include <tickback/c/client.h>
#include <tickback/c/server.h>

// NOLINTBEGIN(readability-identifier-naming)
TB_BEGIN

/// One simulated player's machine and link. All but `ping` apply to each direction; chances are from 0 to 1.
typedef struct tb_seat {
  uint32_t size;
  tb_time ping, jitter;
  double loss;
  double burst_chance;  ///< That a run of losses starts.
  double burst_length;  ///< The mean length of such a run [1].
  double duplicate;
  double bytes_per_second;  ///< [no bottleneck]
  double fps;               ///< 1 to 1,000 [144].
  double drift;             ///< How fast its clock runs: 0.0001 gains 100 microseconds a second.
  /// Called before each of the client's updates, with the client's `user`, to give it input [nothing].
  void (*before_frame)(tb_context* tb, tb_client client, tb_time now, void* user);
  /// Called after each of the client's updates, to inspect the frame [nothing].
  void (*after_frame)(tb_context* tb, tb_client client, tb_time now, void* user);
} tb_seat;

typedef struct tb_lab_config {
  uint32_t size;
  uint64_t seed;  ///< Seeds all keys and all random choices.
  /// Runs each of the server's steps twice more, on a twin that has only what a client has, and compares.
  bool check_steps;
  void* twin_user;  ///< For the twin's `load` and `step`. Make it as you would a client's.
} tb_lab_config;

/// Something in a step that a client cannot be sure to predict.
typedef struct tb_step_fault {
  char line[256];
} tb_step_fault;

/// How the screens and the server compare on the shots so far: each ray that a step cast in its view, and
/// each impact of a projectile that is tested against one. A shot that is on its way counts as cancelled, so
/// finish the lab first.
typedef struct tb_shot_totals {
  uint32_t size;
  uint64_t shots;  ///< Fired on both ends.
  uint64_t screen_hits;
  uint64_t disagreements;  ///< The ends hit different things, or only the server fired.
  uint64_t clamped;        ///< The view was past the limits of rewinding.
  uint64_t cancelled;      ///< Only the client fired, as when its player had just died.
} tb_shot_totals;

TB_C_API tb_status tb_lab_create(tb_context* tb, tb_game game, const tb_server_config* server_config,
                                 const tb_lab_config* config, tb_lab* lab);
TB_C_API tb_status tb_lab_destroy(tb_context* tb, tb_lab lab);
TB_C_API tb_status tb_lab_server(tb_context* tb, tb_lab lab, tb_server* server);
/// Adds a client of the lab's game.
TB_C_API tb_status tb_lab_add(tb_context* tb, tb_lab lab, const tb_client_config* config, const tb_seat* seat,
                              tb_client* client);
/// Gives a client another seat from now on.
TB_C_API tb_status tb_lab_reseat(tb_context* tb, tb_lab lab, tb_client client, const tb_seat* seat);
/// Runs the match for `length` of virtual time, which may be up to a day.
TB_C_API tb_status tb_lab_run(tb_context* tb, tb_lab lab, tb_time length);
/// Runs until every client is playing or has given up, for a minute at most. TB_NONE unless all play.
TB_C_API tb_status tb_lab_run_until_playing(tb_context* tb, tb_lab lab);
/// Has every client leave, and runs until all have gone.
TB_C_API tb_status tb_lab_finish(tb_context* tb, tb_lab lab);
TB_C_API tb_status tb_lab_shots(tb_context* tb, tb_lab lab, tb_shot_totals* totals);
/// Lists what `check_steps` has found: a field that is not deterministic, or bytes that are not described.
TB_C_API tb_status tb_lab_step_fault(tb_context* tb, tb_lab lab, uint32_t index, tb_step_fault* fault);

TB_END
// NOLINTEND(readability-identifier-naming)

#endif
