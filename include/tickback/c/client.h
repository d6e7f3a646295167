// One player's end of a match. Each frame: feed it datagrams and input, update it, send what it gives, and
// draw its view. Its lists are of the last update.

#ifndef TICKBACK_C_CLIENT_H
#define TICKBACK_C_CLIENT_H

#include <tickback/c/connection.h>
#include <tickback/c/view.h>

// NOLINTBEGIN(readability-identifier-naming)
TB_BEGIN

/// What a client is told of a level before it has it.
typedef struct tb_level_info {
  char name[129];  ///< It comes from the server, so look it up in a list and never use it as a path.
  uint32_t length;
  uint8_t hash[32];  ///< The SHA-256 of its bytes.
} tb_level_info;

typedef struct tb_client_config {
  uint32_t size;
  tb_address server;
  int32_t packet_rate;         ///< At most this many a second: 60 to 256 [256].
  const tb_key* server_key;    ///< Refuses any other server [whoever answers first is trusted].
  const tb_key* secret_key;    ///< [a new one]
  const char* name;            ///< Cut to 32 bytes [empty].
  const uint8_t* credentials;  ///< Up to 512 bytes for the server's `admit` [none].
  size_t credentials_size;
  bool dead_reckon;          ///< Applies to the types that leave the choice to the client.
  bool transport_is_secure;  ///< Must equal the server's setting.
  tb_time fade;              ///< How long a correction takes to be smoothed away; up to 1 s [100 ms].
  /// How long the server may be silent before the client gives up; 1 to 60 s [10 s].
  tb_time timeout;
  void* user;

  // These may call only on worlds and maths.

  /// Fills `bytes` and returns true if the game has that level already, as on its disk. Bytes that do not
  /// match the hash are ignored [the level is fetched].
  bool (*find_level)(tb_context* tb, const tb_level_info* level, uint8_t* bytes, void* user);
  /// Is given each level that has been fetched, for `find_level` to find another time [nothing].
  void (*keep_level)(tb_context* tb, const tb_level_info* level, const uint8_t* bytes, void* user);

  /// Up to 128 bytes, for a server that asks for one. It is sent encrypted, and not to a server that
  /// `server_key` refuses [none].
  const char* password;
} tb_client_config;

typedef struct tb_client_info {
  uint32_t size;
  tb_connection_state state;
  float load_progress;  ///< From 0 to 1.
  tb_client_id id;      ///< This and the next two are known from TB_STATE_LOADING on.
  int32_t tick_rate;
  tb_key server_key;
  tb_reason reason;  ///< Why the connection ended, once the state is TB_STATE_DISCONNECTED.
  char detail[256];  ///< May come from the other end. Show it as text, and nothing more.

  uint64_t frame;         ///< Counts the updates, from 1.
  tb_tick tick;           ///< The tick of the newest command.
  tb_moment server_time;  ///< The server's present, as of this frame.
  tb_link_stats link;
  tb_time interpolation_delay;  ///< How far the view is behind the soonest that snapshots arrive.
  tb_time command_delay;        ///< About how long a command takes from being given to being due.

  // Totals so far.
  uint64_t bytes_sent, bytes_received, datagrams_dropped;
  uint64_t commands_sent, commands_starved, commands_clamped;
  uint64_t corrections;          ///< Snapshots that differed from the prediction.
  uint64_t values_out_of_range;  ///< Inputs and messages that did not fit their fields, and were clamped.
  char last_out_of_range[64];    ///< The last such field's name.
  uint64_t corrections_moved;    ///< Corrections that moved what was drawn, and so were smoothed.

  /// How old one player's input is on another's screen, less the time on the wire, if both have this link.
  tb_time added_delay;
  double time_scale;         ///< How fast game time is passing: 1 as a rule, and 0 while the game is paused.
  int32_t bytes_per_second;  ///< What the path to the server is thought to carry.
  char motd[513];            ///< It comes from the server. Show it as text, and nothing more.
} tb_client_info;

/// One field in which the client's prediction differed from the server's state.
typedef struct tb_correction {
  tb_tick tick;
  tb_entity_id entity;
  char field[100], predicted[100], actual[100];
} tb_correction;

/// Begins to connect. `tb_client_get_info` tells how that goes.
TB_C_API tb_status tb_client_create(tb_context* tb, tb_game game, const tb_client_config* config, tb_time now,
                                    tb_client* client);
TB_C_API tb_status tb_client_destroy(tb_context* tb, tb_client client);
TB_C_API tb_status tb_client_receive(tb_context* tb, tb_client client, tb_time now, const tb_address* from,
                                     const uint8_t* bytes, size_t length);
/// Sets what the player asks for now. Call it each frame, or more often so that no short press is missed.
TB_C_API tb_status tb_client_input(tb_context* tb, tb_client client, const void* command, size_t size);
/// Cuts the time since the last call into commands, predicts them, and builds the next frame.
TB_C_API tb_status tb_client_update(tb_context* tb, tb_client client, tb_time now);
TB_C_API tb_status tb_client_next_datagram(tb_context* tb, tb_client client, tb_datagram* datagram);
/// Stops giving commands, and says goodbye once the last has run, within two seconds. Keep updating.
TB_C_API tb_status tb_client_leave(tb_context* tb, tb_client client);

TB_C_API tb_status tb_client_get_info(tb_context* tb, tb_client client, tb_client_info* info);
/// Gives the view to draw. It is empty until the client plays.
TB_C_API tb_status tb_client_view(tb_context* tb, tb_client client, tb_view* view);
/// The input to point this frame's camera with: the latest, rounded as commands will carry it.
TB_C_API tb_status tb_client_look(tb_context* tb, tb_client client, void* command, size_t size);
TB_C_API tb_status tb_client_tuning(tb_context* tb, tb_client client, void* tuning, size_t size);

/// List the entities that entered the view with this frame, and those that left it.
TB_C_API tb_status tb_client_spawned(tb_context* tb, tb_client client, uint32_t index, tb_entity_id* entity);
TB_C_API tb_status tb_client_despawned(tb_context* tb, tb_client client, uint32_t index,
                                       tb_entity_id* entity);
TB_C_API tb_status tb_client_correction(tb_context* tb, tb_client client, uint32_t index,
                                        tb_correction* correction);
TB_C_API tb_status tb_client_event(tb_context* tb, tb_client client, tb_type_id type, uint32_t index,
                                   tb_event* event, void* payload, size_t size);
TB_C_API tb_status tb_client_message(tb_context* tb, tb_client client, tb_type_id type, uint32_t index,
                                     void* message, size_t size);
/// Sends a message to the server. Returns TB_NONE, and sends nothing, if the client is neither loading nor
/// playing, or if 16 kB of messages are unacknowledged.
TB_C_API tb_status tb_client_send(tb_context* tb, tb_client client, tb_type_id type, const void* message,
                                  size_t size);
/// As `tb_server_send_bulk`. TB_NONE too if the client is neither loading nor playing.
TB_C_API tb_status tb_client_send_bulk(tb_context* tb, tb_client client, uint32_t tag, const uint8_t* bytes,
                                       size_t length);
TB_C_API tb_status tb_client_bulk_transfer(tb_context* tb, tb_client client, uint32_t index,
                                           tb_transfer* transfer);

TB_END
// NOLINTEND(readability-identifier-naming)

#endif
