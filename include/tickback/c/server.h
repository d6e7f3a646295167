// The authoritative end of a match. Each frame: feed it datagrams, update it, and send what it gives.

#ifndef TICKBACK_C_SERVER_H
#define TICKBACK_C_SERVER_H

#include <tickback/c/connection.h>
#include <tickback/c/view.h>

// NOLINTBEGIN(readability-identifier-naming)
TB_BEGIN

/// A client that has proved its key, and asks for a seat. `tb_context_applicant_password` gives its password.
typedef struct tb_applicant {
  tb_address address;
  tb_key key;
  const char* name;
  const uint8_t* credentials;
  size_t credentials_size;
} tb_applicant;

/// What a step's view is on the server. The last two are for comparison.
typedef enum tb_rewind TB_32_BITS {
  TB_REWIND_EXACT,    ///< Exactly the frame that the client drew.
  TB_REWIND_CLASSIC,  ///< The server's own history, blended at the client's time.
  TB_REWIND_OFF,      ///< The present.
} tb_rewind;

typedef struct tb_server_config {
  uint32_t size;
  int32_t max_clients;       ///< Up to 2,048 [16].
  int32_t tick_rate;         ///< 20 to 256 a second [128].
  int32_t snapshot_rate;     ///< From 10 a second [the tick rate].
  int32_t bytes_per_second;  ///< The most that snapshots may take for one client; from 16,000 [300,000].
  tb_rewind rewind;
  /// Your transport already encrypts each datagram, so packets are only authenticated. Both ends must agree.
  /// Never set it for bare UDP.
  bool transport_is_secure;
  tb_time max_rewind;    ///< The longest round trip that shots are rewound for; up to 1 s [500 ms].
  tb_time timeout;       ///< How long a client may be silent before it is dropped; 1 to 60 s [10 s].
  tb_time load_timeout;  ///< How long a client may take to load a level; 1 s to 1 h [300 s].
  const uint8_t* level;  ///< [empty]
  size_t level_size;
  const tb_key* secret_key;  ///< [a new one]
  /// Returns null to admit a client, or what to tell it. It may not call on the server [admit everyone].
  const char* (*admit)(tb_context* tb, const tb_applicant* applicant, void* user);
  void* user;

  const char* level_name;  ///< For a client's `find_level`; up to 128 bytes [empty].
  bool withholds_level;    ///< The level is never sent, and a client that does not have it is disconnected.
  const char* motd;        ///< What each client is told as it joins; up to 512 bytes [empty].
  /// Into how many tasks the work on snapshots is divided. Use one for each thread; up to 64 [1].
  int32_t tasks;
  /// Your job system. It must call `task` with each number from 0 to `count` - 1, on any threads, and return
  /// when they all have. It may not call the library, and the context's allocator is called from those
  /// threads.
  void (*run_tasks)(int32_t count, void (*task)(int32_t number, void* job), void* job, void* user);
} tb_server_config;

typedef struct tb_server_info {
  uint32_t size;
  int32_t tick_rate, max_clients;
  int32_t client_count;  ///< Connecting, loading or playing.
  tb_tick tick;          ///< The tick that is running, or else the last that ran.
  tb_time next_tick_at;
  tb_key public_key;

  // Totals so far.
  uint64_t state_hash;  ///< A hash of every entity at every tick.
  uint64_t ticks_skipped;
  uint64_t bytes_sent, bytes_received, datagrams_dropped;
  uint64_t commands_run;
  uint64_t commands_starved;     ///< Came too late or never, and were replaced by neutral ones.
  uint64_t commands_clamped;     ///< Used a view that was past the limits.
  uint64_t values_out_of_range;  ///< Values that were clamped to fit their fields.
  char last_out_of_range[64];    ///< The last such field's name.

  double time_scale;  ///< How fast game time is passing now: 0 while it is paused.
} tb_server_info;

typedef struct tb_player_info {
  uint32_t size;
  tb_connection_state state;
  tb_address address;
  tb_key key;
  char name[33];  ///< As the client gave it. Show it as text, and nothing more.
  uint8_t team;
  tb_link_stats link;
  uint64_t commands_run, commands_starved, commands_clamped;
  uint64_t limits_broken;  ///< Commands that an honest client within `max_rewind` never gives.
  uint64_t hits_refused;
  uint64_t effects_forced;  ///< Effects that ran at their deadline, because the client had not run them.
  uint32_t message_bytes_waiting;  ///< Reliable messages that it has not acknowledged.
  int32_t bytes_per_second;        ///< Its budget for snapshots, which congestion lowers.
  /// From 0 to 1: how much of the level it has, and what its `load_progress` last said.
  float download_progress, load_progress;
  bool has_rejoined;  ///< It has come back to what `tb_server_hold_seat` kept.
  char account[65];   ///< Empty unless a host has admitted it as a registered player.
} tb_player_info;

/// Calls `load` and `begin`. Tick 0 is at `now`.
TB_C_API tb_status tb_server_create(tb_context* tb, tb_game game, const tb_server_config* config, tb_time now,
                                    tb_server* server);
TB_C_API tb_status tb_server_destroy(tb_context* tb, tb_server server);
/// Feeds one datagram, of any length and content.
TB_C_API tb_status tb_server_receive(tb_context* tb, tb_server server, tb_time now, const tb_address* from,
                                     const uint8_t* bytes, size_t length);
/// Runs the ticks that are due, through the game's callbacks.
TB_C_API tb_status tb_server_update(tb_context* tb, tb_server server, tb_time now);
/// Takes the next datagram that is waiting to be sent. Call it until it returns TB_NONE.
TB_C_API tb_status tb_server_next_datagram(tb_context* tb, tb_server server, tb_datagram* datagram);
/// Says goodbye to every client at once. Send what is then waiting.
TB_C_API tb_status tb_server_shut_down(tb_context* tb, tb_server server);

TB_C_API tb_status tb_server_get_info(tb_context* tb, tb_server server, tb_server_info* info);
/// TB_NONE if nobody has that seat.
TB_C_API tb_status tb_server_get_player(tb_context* tb, tb_server server, tb_client_id client,
                                        tb_player_info* info);
/// Disconnects a client at the end of the tick.
TB_C_API tb_status tb_server_kick(tb_context* tb, tb_server server, tb_client_id client, const char* why);
/// For `leave`: keeps the client's entities and team, and gives them back before `join` if its key returns to
/// this level within `grace`, which may be up to a day.
TB_C_API tb_status tb_server_hold_seat(tb_context* tb, tb_server server, tb_client_id client, tb_time grace);
/// Team 0 is none.
TB_C_API tb_status tb_server_set_team(tb_context* tb, tb_server server, tb_client_id client, uint8_t team);
/// Limits what a client is sent, until it next joins. TB_NONE unless it is playing.
TB_C_API tb_status tb_server_set_focus(tb_context* tb, tb_server server, tb_client_id client,
                                       const tb_focus* focus);
/// TB_OK if the client's newest snapshot has this entity, and otherwise TB_NONE.
TB_C_API tb_status tb_server_is_sent(tb_context* tb, tb_server server, tb_entity_id entity,
                                     tb_client_id client);

/// Despawns everything, calls `load` and `begin`, and has each client load the level.
TB_C_API tb_status tb_server_change_level(tb_context* tb, tb_server server, const uint8_t* level,
                                          size_t level_size);
/// The same, with a `level_name` and `withholds_level`.
TB_C_API tb_status tb_server_change_named_level(tb_context* tb, tb_server server, const uint8_t* level,
                                                size_t level_size, const char* name, bool withholds_level);
/// Takes `bytes_per_second`, `rewind`, `max_rewind`, both timeouts and `motd` from `config`, and nothing
/// else.
TB_C_API tb_status tb_server_reconfigure(tb_context* tb, tb_server server, const tb_server_config* config);
/// Stops or restarts game time, one round trip of the slowest player from now. While it is stopped, only
/// `resolve` and `leave` are called.
TB_C_API tb_status tb_server_set_paused(tb_context* tb, tb_server server, bool paused);
/// Slows game time to between 0.05 and 1 times real time. Ticks come further apart, and `dt` stays the same.
TB_C_API tb_status tb_server_set_time_scale(tb_context* tb, tb_server server, double scale);
/// Changes the tuning a second from now, at a tick that every client learns in advance. With no client
/// playing, it does so at once.
TB_C_API tb_status tb_server_retune(tb_context* tb, tb_server server, const void* tuning, size_t size);
TB_C_API tb_status tb_server_tuning(tb_context* tb, tb_server server, void* tuning, size_t size);

/// `owner` may be TB_NOBODY. TB_NONE if the type's capacity is used up, or the owner is not playing.
TB_C_API tb_status tb_server_spawn(tb_context* tb, tb_server server, tb_type_id type, tb_client_id owner,
                                   const void* state, size_t size, tb_entity_id* entity);
TB_C_API tb_status tb_server_despawn(tb_context* tb, tb_server server, tb_entity_id entity);
/// Starts a new life: the entity keeps its state and gets a new id, so shots at the old life find nothing.
TB_C_API tb_status tb_server_respawn(tb_context* tb, tb_server server, tb_entity_id entity,
                                     tb_entity_id* reborn);
TB_C_API tb_status tb_server_next_entity(tb_context* tb, tb_server server, tb_type_id type, tb_row* row,
                                         void* state, size_t size);
TB_C_API tb_status tb_server_next_owned(tb_context* tb, tb_server server, tb_type_id type, tb_client_id owner,
                                        tb_row* row, void* state, size_t size);
TB_C_API tb_status tb_server_find(tb_context* tb, tb_server server, tb_type_id type, tb_entity_id entity,
                                  void* state, size_t size);
TB_C_API tb_status tb_server_set(tb_context* tb, tb_server server, tb_type_id type, tb_entity_id entity,
                                 const void* state, size_t size);
/// These three lend entities until they are despawned, to be changed in place wherever `tb_server_set` may be
/// called.
TB_C_API tb_status tb_server_borrow(tb_context* tb, tb_server server, tb_type_id type, tb_entity_id entity,
                                    void** state, size_t size);
TB_C_API tb_status tb_server_next_batch(tb_context* tb, tb_server server, tb_type_id type, tb_batch* batch,
                                        size_t size);
TB_C_API tb_status tb_server_next_owned_batch(tb_context* tb, tb_server server, tb_type_id type,
                                              tb_client_id owner, tb_batch* batch, size_t size);
/// Gives TB_NOBODY for an entity that has no owner, or is gone.
TB_C_API tb_status tb_server_owner(tb_context* tb, tb_server server, tb_entity_id entity,
                                   tb_client_id* owner);
/// As `tb_view_nth`.
TB_C_API tb_status tb_server_nth(tb_context* tb, tb_server server, tb_type_id type, uint32_t number,
                                 tb_entity_id* entity);
/// Gives a transferable entity to a client, or to TB_NOBODY. TB_NONE if the entity is gone or of another
/// type, or if the client is not playing or owns as many as it may.
TB_C_API tb_status tb_server_transfer(tb_context* tb, tb_server server, tb_type_id type, tb_entity_id entity,
                                      tb_client_id to);
/// Gives where an entity is in the world, going by its `locates` and `orients` fields and those of its
/// parents.
TB_C_API tb_status tb_server_locate(tb_context* tb, tb_server server, tb_entity_id entity, tb_vec3* position,
                                    tb_quat* turn);
/// Lets an entity sleep from the end of this tick, so that it costs nothing in ticks and snapshots. Any
/// change wakes it. TB_NONE for an entity that has an owner or a parent.
TB_C_API tb_status tb_server_sleep(tb_context* tb, tb_server server, tb_entity_id entity);
/// TB_OK if it is asleep, and otherwise TB_NONE.
TB_C_API tb_status tb_server_is_asleep(tb_context* tb, tb_server server, tb_entity_id entity);

/// For `resolve`: lists what this tick's steps emitted.
TB_C_API tb_status tb_server_event(tb_context* tb, tb_server server, tb_type_id type, uint32_t index,
                                   tb_event* event, void* payload, size_t size);
/// Sends an event to its type's audience, whose clients start it when their views reach this tick. An event
/// about TB_NOBODY goes to everyone.
TB_C_API tb_status tb_server_emit(tb_context* tb, tb_server server, tb_type_id type, tb_client_id about,
                                  const void* event, size_t size);
/// Sends an effect to a player, which runs it about a round trip from now. Returns TB_NONE, and does nothing,
/// if the client is not playing or already has 128 effects waiting.
TB_C_API tb_status tb_server_apply(tb_context* tb, tb_server server, tb_type_id type, tb_client_id to,
                                   const void* effect, size_t size);
/// Lists the messages that have arrived since the last tick. Call it from `tick_world` or `resolve`.
TB_C_API tb_status tb_server_message(tb_context* tb, tb_server server, tb_type_id type, uint32_t index,
                                     tb_client_id* from, void* message, size_t size);
/// Sends a reliable message. A burst is spread over time. Returns TB_NONE for a client that has
/// 1 MiB of messages waiting, which is then sent nothing.
TB_C_API tb_status tb_server_send(tb_context* tb, tb_server server, tb_type_id type, tb_client_id to,
                                  const void* message, size_t size);
TB_C_API tb_status tb_server_broadcast(tb_context* tb, tb_server server, tb_type_id type, const void* message,
                                       size_t size);
/// Copies up to 64 MiB, and sends them with the bandwidth that nothing else needs. TB_NONE if the client has
/// gone, or would have over 128 MiB or 256 transfers waiting.
TB_C_API tb_status tb_server_send_bulk(tb_context* tb, tb_server server, tb_client_id to, uint32_t tag,
                                       const uint8_t* bytes, size_t length);
/// Lists the transfers to and from all clients. Call it from `tick_world` or `resolve`.
TB_C_API tb_status tb_server_bulk_transfer(tb_context* tb, tb_server server, uint32_t index,
                                           tb_transfer* transfer);

/// A hit that a step found, and the exceptions that you make to "what you saw is what you hit".
typedef struct tb_hit_claim {
  uint32_t size;
  tb_entity_id victim;
  tb_event shot;  ///< The shot's event, as `tb_server_event` gave it.
  tb_vec3 origin;
  bool dead_may_shoot;    ///< The hit counts if its shooter was dead but could not have seen that yet.
  tb_tick shooter_died;   ///< The tick at which the shooter died [alive].
  tb_time longest_cover;  ///< Refuses a hit on a victim out of sight for longer; up to 1 s [never].
} tb_hit_claim;

typedef enum tb_ruling TB_32_BITS { TB_HIT_STANDS, TB_HIT_SHOOTER_DEAD, TB_HIT_BEHIND_COVER } tb_ruling;

/// Rules on a hit, and counts a refusal against the shooter. Call it from `resolve`. `world` may be zero, for
/// no walls.
TB_C_API tb_status tb_server_rule_on(tb_context* tb, tb_server server, const tb_hit_claim* claim,
                                     tb_world world, tb_ruling* ruling);

/// Gives `admit` its applicant's password, which is empty if there is none and lasts until `admit` returns.
/// TB_NONE in any other place.
TB_C_API tb_status tb_context_applicant_password(tb_context* tb, const char** password);

TB_END
// NOLINTEND(readability-identifier-naming)

#endif
