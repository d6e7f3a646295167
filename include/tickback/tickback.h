/// Tickback for C99, and for any language that can call C. docs/c.md is the guide.
///
/// Five rules hold throughout:
///
///   - A call takes a context and returns a status. Misuse gives a negative one, and changes nothing.
///   - Things are named by handles. Zero is never one, and an old one never names a new thing.
///   - A struct that begins with `size` is checked against this version's. Set that to its `sizeof`, even
///     for one that is to be filled. Members left at zero take the default in brackets.
///   - Your own structs are copied in and out, each with its `sizeof`. No pointer that you pass is kept,
///     `user` and callbacks aside, and none may be null unless its comment says so.
///   - Times are nanoseconds. Each end's `now` is from 0 to 2^62, and never decreases.

#ifndef TICKBACK_H
#define TICKBACK_H

// NOLINTBEGIN(modernize-deprecated-headers, readability-identifier-naming)
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(TB_C_BUILDING) && defined(_WIN32)
#define TB_C_API __declspec(dllexport)
#else
#define TB_C_API
#endif

#ifdef __cplusplus
#define TB_32_BITS : int32_t
extern "C" {
#else
#define TB_32_BITS
#endif

// ---- Statuses and handles

typedef enum tb_status TB_32_BITS {
  TB_OK = 0,
  TB_NONE = 1,           ///< Not an error: a list has ended, an entity is gone, or there is no room.
  TB_BAD_CONTEXT = -1,   ///< The context is null, not open, or a copy. This status sets no error message.
  TB_NULL_POINTER = -2,  ///< A required pointer is null.
  TB_STALE_HANDLE = -3,  ///< A handle is zero, destroyed, expired, of another kind, or of another context.
  TB_WRONG_SIZE = -4,    ///< The size of a struct or a buffer is wrong.
  TB_WRONG_TYPE = -5,    ///< The game has no such type, or it has another role.
  TB_BAD_ARGUMENT = -6,  ///< A value, description or file is wrong.
  TB_BUSY = -7,          ///< The call is not allowed now, as inside a callback or while the object is in use.
  TB_SYSTEM_ERROR = -8,  ///< The machine or the network refused.
  TB_BROKEN = -9,        ///< Memory ran out or a callback threw. The context can now only be closed.
} tb_status;

// clang-format off
typedef struct tb_game   { uint64_t id; } tb_game;
typedef struct tb_server { uint64_t id; } tb_server;
typedef struct tb_client { uint64_t id; } tb_client;
typedef struct tb_step   { uint64_t id; } tb_step;
typedef struct tb_view   { uint64_t id; } tb_view;
typedef struct tb_world  { uint64_t id; } tb_world;
typedef struct tb_socket { uint64_t id; } tb_socket;
typedef struct tb_lab    { uint64_t id; } tb_lab;
// clang-format on

typedef uint32_t tb_type_id;    ///< A type's place in `tb_game_def::types`.
typedef uint32_t tb_entity_id;  ///< One life of one entity, the same on every machine. 0 is none.
typedef uint16_t tb_client_id;  ///< A seat on the server, from 0; or TB_NOBODY.
typedef int64_t tb_time;
typedef int64_t tb_tick;
typedef int64_t tb_moment;  ///< A time on or between ticks, in 4,096ths of a tick.

#define TB_NOBODY 0xFFFF
#define TB_MILLISECOND INT64_C(1000000)
#define TB_SECOND INT64_C(1000000000)

// ---- Contexts

/// Holds all that you create, for one thread at a time. It lives in your memory, which is how a call can tell
/// that it has been closed. Do not move it while it is open.
typedef struct tb_context {
  uint64_t opaque[4];
} tb_context;

typedef enum tb_log_level TB_32_BITS { TB_LOG_INFO, TB_LOG_WARNING } tb_log_level;

/// Your engine's allocator, log and profiler. Each callback is optional, and none may call the library.
typedef struct tb_context_config {
  uint32_t size;
  void* user;
  /// Called for each failure, so that you need not check each call.
  void (*on_error)(tb_status status, const char* message, void* user);
  /// One line from a server or a client, with no text from the other end in it.
  void (*log)(tb_log_level level, const char* line, void* user);
  /// Give both or neither. Servers and clients keep their state in this memory; the rest is on the heap.
  void* (*allocate)(size_t bytes, size_t alignment, void* user);
  void (*deallocate)(void* memory, size_t bytes, size_t alignment, void* user);
  /// Called on entering and leaving a profiler zone. Zones nest, and each name is a string literal.
  void (*enter_zone)(const char* name, void* user);
  void (*leave_zone)(const char* name, void* user);
} tb_context_config;

/// `config` may be null.
TB_C_API tb_status tb_context_open(tb_context* tb, const tb_context_config* config);
/// Closes the context, and destroys everything that is left in it.
TB_C_API tb_status tb_context_close(tb_context* tb);
/// Returns one line about the last failure, which lasts until the next failure. It is never null.
TB_C_API const char* tb_error_message(const tb_context* tb);

// ---- Maths
// These give the same bits on every machine, which the C library's trigonometry does not. Angles are degrees.

// clang-format off
typedef struct tb_vec3   { float x, y, z; } tb_vec3;
typedef struct tb_quat   { float x, y, z, w; } tb_quat;
typedef struct tb_bounds { tb_vec3 min, max; } tb_bounds;
/// A look direction, with z up. Yaw 0 faces +x and 90 faces +y; positive pitch looks down.
typedef struct tb_angles { float pitch, yaw; } tb_angles;
// clang-format on

TB_C_API float tb_sin(float degrees);
TB_C_API float tb_cos(float degrees);
TB_C_API float tb_atan2(float y, float x);
TB_C_API tb_vec3 tb_forward(tb_angles angles);
TB_C_API tb_vec3 tb_right(tb_angles angles);
TB_C_API tb_angles tb_angles_of(tb_vec3 direction);
/// Returns the anticlockwise rotation about the unit vector `axis`.
TB_C_API tb_quat tb_rotation(tb_vec3 axis, float degrees);
TB_C_API tb_vec3 tb_rotate(tb_quat by, tb_vec3 v);

// ---- Describing a game

/// What a member holds. Values are rounded to what their field can hold after every step, on both ends.
typedef enum tb_field_kind TB_32_BITS {
  TB_BOOL = 1,   ///< One byte.
  TB_INT,        ///< Signed, of 1, 2, 4 or 8 bytes, from `min` to `max`.
  TB_UINT,       ///< Unsigned, of 1, 2, 4 or 8 bytes, from `min` to `max`.
  TB_FLOAT,      ///< Multiples of `step` within +/- `limit`. Without a step, any float within the limit.
  TB_VEC3,       ///< Three floats, each quantized as a TB_FLOAT.
  TB_ANGLE,      ///< A float of degrees, in 2^`bits` steps to the turn.
  TB_ANGLES,     ///< Pitch and yaw, each quantized as a TB_ANGLE.
  TB_QUAT,       ///< Each component a multiple of `step` [2^-14].
  TB_TEXT,       ///< An array of char. What comes from the other end may fill it, with no zero at its end.
  TB_TICK,       ///< A tb_tick.
  TB_MOMENT,     ///< A tb_moment.
  TB_ENTITY_ID,  ///< A tb_entity_id.
  TB_CLIENT_ID,  ///< A tb_client_id.
} tb_field_kind;

/// How a field of the command is taken from the inputs that were given since the last command.
typedef enum tb_latch TB_32_BITS {
  TB_LATCH_LATEST,
  TB_LATCH_LOOK,     ///< Where the player looks: the value that the frame was drawn with.
  TB_LATCH_BUTTON,   ///< Down if it was down at any time.
  TB_LATCH_TRIGGER,  ///< A button that shoots. A press fixes the look, eye and view as those then on screen.
  TB_LATCH_IMPULSE,  ///< A one-off, such as a change of weapon: each value reaches one command only.
} tb_latch;

/// One member that travels. Write it with TB_FIELD.
typedef struct tb_field_def {
  uint32_t size;
  const char* name;
  uint32_t offset, bytes;  ///< The member's offset and size in its struct.
  tb_field_kind kind;

  int64_t min, max;
  float step;    ///< A power of two, with `limit / step` a whole number of at most 2^24.
  float limit;   ///< [without a step, that of a float]
  int32_t bits;  ///< 2 to 18 [16].

  uint32_t count;          ///< Makes the member an array of this many items, up to 4,096.
  uint32_t length_offset;  ///< With `is_list`: the offset of a uint32_t that counts the items in use.
  bool is_list;

  // Options for the fields of entities.
  bool lerp;             ///< Views blend it between snapshots.
  bool owner_only;       ///< Other clients are never sent it; their views show its default.
  bool team_only;        ///< Clients outside the owner's team are never sent it.
  bool marks_teleports;  ///< A counter to change at each teleport. Nothing is blended across a change.
  bool locates;          ///< This vector is where the entity is, for `tb_step_view_near` and focus.
  bool displaces;        ///< While this is not at its default, `place` may put the entity out of `reach`.
  bool set_by_server;    ///< Only the server's hooks change it, as with health, and that costs no rollback.
  float reach;           ///< With `locates`: all hitboxes lie within this, which speeds up rays [no limit].
  float others_step;     ///< Other clients get, draw and shoot at a copy of a float on this coarser grid.
  int32_t others_bits;   ///< Other clients get a copy of an angle with only this many bits.

  tb_latch latch;        ///< Applies only to the fields of the command.
  const char* moves_at;  ///< For dead reckoning: names the vector by which this one changes each second.
} tb_field_def;

/// As in `TB_FIELD(Player, health, TB_INT, .max = 100)`.
#define TB_FIELD(Struct, member, ...)                                                  \
  {                                                                                    \
    .size = sizeof(tb_field_def), .name = #member, .offset = offsetof(Struct, member), \
    .bytes = sizeof(((Struct*)0)->member), .kind = __VA_ARGS__                         \
  }

typedef enum tb_shape TB_32_BITS { TB_SHAPE_BOX, TB_SHAPE_SPHERE, TB_SHAPE_CAPSULE } tb_shape;

/// A shape that shots can hit.
typedef struct tb_hitbox {
  tb_shape shape;
  uint8_t part;  ///< Yours to number, such as 1 for a head. A hit reports it.
  tb_vec3 centre;
  tb_vec3 reach;  ///< A box's half sizes; or from a capsule's centre to the centre of one cap.
  float radius;
  tb_quat turn;  ///< A box's rotation. All zero means no rotation.
} tb_hitbox;

#define TB_MAX_HITBOXES 64

/// A hitbox that follows an entity's fields, each given by name, with no callback.
typedef struct tb_shape_def {
  uint32_t size;
  tb_hitbox hitbox;  ///< Relative to the entity.
  const char* at;    ///< The vector field that gives its position.
  const char* turn;  ///< The quaternion that turns it, or the angle or angles whose yaw does [none].
  const char* when;  ///< It is there only while this bool or integer equals `is` [always].
  int64_t is;
} tb_shape_def;

typedef enum tb_role TB_32_BITS {
  TB_COMMAND = 1,  ///< What a player asks for in one tick. A game has exactly one.
  TB_ENTITY,
  TB_EVENT,    ///< Something that happens at a tick, such as a shot.
  TB_MESSAGE,  ///< Sent either way on request, and delivered once and in order.
  TB_TUNING,   ///< Settings that steps depend on, and that can change during play. A game has at most one.
  TB_EFFECT,   ///< A change that the server sends to one player, and that both ends run at the same command.
} tb_role;

/// Who is sent an event, besides the client that it is about.
typedef enum tb_audience TB_32_BITS {
  TB_TO_DEFAULT,     ///< For an event, TB_TO_INTERESTED.
  TB_TO_INTERESTED,  ///< The clients that are being sent one of that client's entities.
  TB_TO_TEAM,
  TB_TO_OWNER,  ///< Nobody else.
  TB_TO_EVERYONE,
} tb_audience;

/// How clients show entities that are not their own.
typedef enum tb_reckoning TB_32_BITS {
  TB_RECKONING_HOLD,            ///< In the past, between snapshots, and still after the newest.
  TB_RECKONING_INTERPOLATE,     ///< In the past, between snapshots, and extrapolated across gaps.
  TB_RECKONING_DEAD_RECKON,     ///< At the server's present, as predicted from the newest snapshots.
  TB_RECKONING_CLIENTS_CHOICE,  ///< Interpolated or dead-reckoned, as `tb_client_config::dead_reckon` says.
} tb_reckoning;

/// One of your structs. Write it with TB_TYPE.
typedef struct tb_type_def {
  uint32_t size;
  const char* name;
  uint32_t bytes;  ///< The size of the struct, up to 65,536.
  const tb_field_def* fields;
  uint32_t field_count;
  tb_role role;
  const void* defaults;  ///< What a new one starts from [all zero].

  tb_audience audience;  ///< Applies only to events. The members below apply only to entities.

  int32_t per_client;  ///< How many each client can own, and so predicts.
  int32_t unowned;     ///< How many the server alone can move.
  const tb_shape_def* shapes;
  uint32_t shape_count;

  tb_reckoning reckoning;
  tb_time convergence;      ///< How long a blend to a new snapshot takes; up to 250 ms [50 ms].
  tb_time reckoning_limit;  ///< An entity stops this far past its newest snapshot; up to 1 s [300 ms].

  // These must depend on their arguments and the level alone. They may call only on worlds and maths.

  /// Adds to `shapes`: fills `hitboxes`, which has TB_MAX_HITBOXES zeroed places, and returns how many it
  /// used.
  uint32_t (*hitboxes)(tb_context* tb, const void* state, tb_hitbox* hitboxes, void* user);
  /// Advances a state by `seconds`. It is used instead of `moves_at`.
  void (*extrapolate)(tb_context* tb, void* state, float seconds, void* user);
  /// Adjusts another client's entity after a view has posed it. It may also call `tb_view_get_info` and
  /// `tb_view_next_own`.
  void (*place)(tb_context* tb, void* state, tb_view view, void* user);
} tb_type_def;

/// As in `TB_TYPE(Player, player_fields, TB_ENTITY, .per_client = 1)`, where `player_fields` is an array.
#define TB_TYPE(Struct, field_array, ...)                                                           \
  {                                                                                                 \
    .size = sizeof(tb_type_def), .name = #Struct, .bytes = sizeof(Struct), .fields = (field_array), \
    .field_count = sizeof(field_array) / sizeof(tb_field_def), .role = __VA_ARGS__                  \
  }

/// Why a connection ended.
typedef enum tb_reason TB_32_BITS {
  TB_REASON_LEFT,
  TB_REASON_TIMED_OUT,
  TB_REASON_KICKED,
  TB_REASON_SHUT_DOWN,
  TB_REASON_SERVER_FULL,
  TB_REASON_REPLACED,       ///< A newer connection came from the same address or key.
  TB_REASON_WRONG_VERSION,  ///< The two ends speak different versions of the protocol.
  TB_REASON_WRONG_GAME,     ///< The two ends describe different types.
  TB_REASON_WRONG_KEY,      ///< The server is not the one that the client pinned.
  TB_REASON_BAD_LEVEL,      ///< The client could not load the level.
  TB_REASON_OVERFLOW,       ///< Messages piled up faster than the link took them.
  TB_REASON_REFUSED,        ///< `tb_server_config::admit` refused the client.
  TB_REASON_DISPLACED,      ///< A registered player needed the seat.
} tb_reason;

/// Entities that are located further than `radius` from `centre` are not sent.
typedef struct tb_focus {
  tb_vec3 centre;
  float radius;
} tb_focus;

/// A client for which the server is choosing what to send. The choice lasts for some ticks, so look ahead.
typedef struct tb_viewer {
  tb_client_id client;
  uint8_t team;
  /// How far past now its own entities may be shown in a frame that this choice affects.
  tb_time own_lead;
  tb_time others_lead;  ///< How far past now other entities may be shown in such a frame.
} tb_viewer;

/// A game's types and rules. Any callback may be null. Each gets the `user` of the server or client that it
/// runs for, and must return normally.
typedef struct tb_game_def {
  uint32_t size;
  const tb_type_def* types;  ///< A client and a server must describe the same, in the same order.
  uint32_t type_count;

  // These callbacks run on both ends.

  /// Takes the level, a blob of your own making that the server sends to each client, which should not trust
  /// it. Returns null, or why it cannot, and then keeps the level that it had.
  const char* (*load)(tb_context* tb, const uint8_t* level, size_t level_size, void* user);
  /// Runs one command. The outcome must depend only on `step`, on described fields and on the level.
  void (*step)(tb_context* tb, tb_step step, void* user);

  // These run on the server. A tick runs `join`, `tick_world`, each client's steps, `resolve` and `leave`.

  /// A level has begun, with no entities in it.
  void (*begin)(tb_context* tb, tb_server server, void* user);
  /// A client has loaded the level: spawn its player. This comes again after each change of level.
  void (*join)(tb_context* tb, tb_server server, tb_client_id client, void* user);
  void (*tick_world)(tb_context* tb, tb_server server, void* user);
  /// Acts on the steps' events. Apply damage here, so that the order of the clients never decides who wins
  /// when two shoot each other in one tick.
  void (*resolve)(tb_context* tb, tb_server server, void* user);
  /// A client that joined has gone. Its entities are despawned after this returns.
  void (*leave)(tb_context* tb, tb_server server, tb_client_id client, tb_reason reason, void* user);

  // These decide relevancy, about 32 times a second for each client. They must not change the server.

  /// May change `focus`, which comes as `tb_server_set_focus` left it. An infinite radius takes in
  /// everything.
  void (*focus)(tb_context* tb, tb_server server, const tb_viewer* viewer, tb_focus* focus, void* user);
  /// Returns the priority of an entity in focus, and 0 withholds it. When not all entities fit, one with
  /// twice the priority is sent about twice as often [1].
  float (*relevance)(tb_context* tb, tb_server server, const tb_viewer* viewer, tb_entity_id entity,
                     void* user);
} tb_game_def;

/// The message of a failure names the type or field that is wrong.
TB_C_API tb_status tb_game_create(tb_context* tb, const tb_game_def* def, tb_game* game);
/// Its servers, clients and labs must be destroyed first.
TB_C_API tb_status tb_game_destroy(tb_context* tb, tb_game game);

// ---- Views
// The world as one frame of one client shows it. The client draws this, and a step on the server is given the
// same, bit for bit. A view lasts until its client's next update, or to the end of its step.

/// A place in a list of entities. Start it at zero:
///
///     for (tb_row row = {0}; tb_view_next_entity(tb, view, PLAYER, &row, &player, sizeof player) == TB_OK;)
typedef struct tb_row {
  uint32_t next;
  tb_entity_id entity;
  tb_client_id owner;
} tb_row;

typedef struct tb_view_info {
  uint32_t size;
  tb_client_id viewer;
  bool clamped;    ///< On the server: the client claimed a view past the limits, and this is the nearest
                   ///< allowed.
  tb_moment time;  ///< The server's moment at which others are shown.
  /// The latest moment at which any entity is shown: the present, if any type is dead-reckoned.
  tb_moment latest_time;
  /// The moment, on the clock of the viewer's commands, at which its own entities are shown.
  tb_moment own_time;
} tb_view_info;

typedef struct tb_ray {
  tb_vec3 origin;
  tb_vec3 direction;  ///< A unit vector.
  float range;
} tb_ray;

/// Where a ray ended: on an entity, on the world, or at its range.
typedef struct tb_hit {
  tb_entity_id entity;  ///< 0 unless the ray hit an entity.
  uint8_t part;
  float distance;
  tb_vec3 point;
} tb_hit;

TB_C_API tb_status tb_view_get_info(tb_context* tb, tb_view view, tb_view_info* info);
/// Goes through every entity of a type, the viewer's own among them.
TB_C_API tb_status tb_view_next_entity(tb_context* tb, tb_view view, tb_type_id type, tb_row* row,
                                       void* state, size_t size);
TB_C_API tb_status tb_view_next_own(tb_context* tb, tb_view view, tb_type_id type, tb_row* row, void* state,
                                    size_t size);
TB_C_API tb_status tb_view_find(tb_context* tb, tb_view view, tb_type_id type, tb_entity_id entity,
                                void* state, size_t size);
/// Finds the nearest thing on the ray, the viewer's own entities aside. `world` may be zero, for no walls.
TB_C_API tb_status tb_view_raycast(tb_context* tb, tb_view view, const tb_ray* ray, tb_world world,
                                   tb_hit* hit);
/// Lists the hitboxes of others, in world space.
TB_C_API tb_status tb_view_hitbox(tb_context* tb, tb_view view, uint32_t index, tb_entity_id* entity,
                                  tb_hitbox* hitbox);

// ---- Steps
// One command of one client. It reaches only what that client can know, which is why it can be predicted. Its
// handle lasts until the callback returns, or until the next turn is asked for.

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
/// Makes an entity that the client owns. Returns TB_NONE if the client is at its capacity for that type.
TB_C_API tb_status tb_step_spawn(tb_context* tb, tb_step step, tb_type_id type, const void* state,
                                 size_t size, tb_entity_id* entity);
/// Despawns an entity. It does nothing unless the client owns that entity.
TB_C_API tb_status tb_step_despawn(tb_context* tb, tb_step step, tb_entity_id entity);
TB_C_API tb_status tb_step_emit(tb_context* tb, tb_step step, tb_type_id type, const void* event,
                                size_t size);

/// The frame that the player was looking at when giving this command. Ask only when shooting.
TB_C_API tb_status tb_step_view(tb_context* tb, tb_step step, tb_view* view);
/// Like `tb_step_view`, but lists only others' entities of one type that were located near a point. It is
/// cheap enough for every step, and lasts until the next such call.
TB_C_API tb_status tb_step_view_near(tb_context* tb, tb_step step, tb_type_id type, tb_vec3 centre,
                                     float radius, tb_view* view);
/// The view of the previous command, for sweeping between that view and this command's.
TB_C_API tb_status tb_step_previous_view(tb_context* tb, tb_step step, tb_view* view);
/// The world as the server had it at an earlier tick. On a client it shows no other entities. The views of
/// two consecutive ticks can be held at once.
TB_C_API tb_status tb_step_history(tb_context* tb, tb_step step, tb_tick tick, tb_view* view);

// ---- What both ends have

typedef enum tb_family TB_32_BITS { TB_FAMILY_LOCAL, TB_FAMILY_IPV4, TB_FAMILY_IPV6 } tb_family;

/// Who a datagram is from or for. Ends only compare addresses, so your own transport can put any name in one.
typedef struct tb_address {
  tb_family family;
  uint8_t host[16];  ///< In network order; IPv4 uses the first four bytes.
  uint16_t port;
} tb_address;

#define TB_MAX_DATAGRAM_SIZE 1200

typedef struct tb_datagram {
  tb_address peer;
  uint32_t length;
  uint8_t bytes[TB_MAX_DATAGRAM_SIZE];
} tb_datagram;

/// Half of an X25519 pair: the lasting identity of a server or a player.
typedef struct tb_key {
  uint8_t bytes[32];
} tb_key;

TB_C_API tb_status tb_key_generate(tb_context* tb, tb_key* secret_key, tb_key* public_key);

/// A client reports each event as started once, however often it replays, and later as confirmed or
/// cancelled.
typedef enum tb_event_status TB_32_BITS {
  TB_EVENT_STARTED,    ///< Play the sound and draw the tracer.
  TB_EVENT_CONFIRMED,  ///< The server agrees, and this report has the server's payload.
  TB_EVENT_CANCELLED,  ///< It never happened on the server.
} tb_event_status;

typedef struct tb_event {
  uint64_t id;  ///< Ties the reports of one event together, on one client.
  tb_event_status status;
  tb_client_id source;  ///< The client whose step emitted it; TB_NOBODY if the server did.
  tb_tick tick;
  uint64_t frame;  ///< The frame that its command was aimed in, if this client predicted it; otherwise 0.
  tb_moment seen;  ///< Set only on the server: the time at which the command's view showed other entities.
} tb_event;

typedef enum tb_connection_state TB_32_BITS {
  TB_STATE_CONNECTING,
  TB_STATE_LOADING,
  TB_STATE_PLAYING,
  TB_STATE_LEAVING,
  TB_STATE_DISCONNECTED
} tb_connection_state;

/// The path to the other end, as one end measures it.
typedef struct tb_link_stats {
  tb_time round_trip, jitter;
  float loss_out, loss_in;  ///< Shares of recent packets.
} tb_link_stats;

// ---- Servers
// Each frame: feed it datagrams, update it, and send what it gives.

/// A client that has proved its key, and asks for a seat.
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

// ---- Clients
// Each frame: feed it datagrams and input, update it, send what it gives, and draw its view. Its lists are of
// the last update.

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

// ---- The pull loop
// An update for hosts that take no callbacks. Each turn stands for the callback of its name, and asking for
// the next commits it. Only the last answer, TB_NONE, frees the end for datagrams and another update.
//
//     tb_server_begin_update(tb, server, now);
//     for (tb_turn turn = {.size = sizeof turn}; tb_server_next_turn(tb, server, &turn) == TB_OK;) ...

typedef enum tb_turn_kind TB_32_BITS {
  TB_TURN_STEP = 1,
  TB_TURN_LOAD,  ///< Clients only. The rest are the server's.
  TB_TURN_JOIN,
  TB_TURN_TICK_WORLD,
  TB_TURN_RESOLVE,
  TB_TURN_LEAVE,
} tb_turn_kind;

typedef struct tb_turn {
  uint32_t size;
  tb_turn_kind kind;
  tb_client_id client;  ///< Who joins or leaves.
  tb_reason reason;     ///< Why the client leaves.
  tb_step step;
  const uint8_t* level;  ///< The level to load. It lasts until the next turn is asked for.
  size_t level_size;
} tb_turn;

TB_C_API tb_status tb_server_begin_update(tb_context* tb, tb_server server, tb_time now);
TB_C_API tb_status tb_server_next_turn(tb_context* tb, tb_server server, tb_turn* turn);
TB_C_API tb_status tb_client_begin_update(tb_context* tb, tb_client client, tb_time now);
TB_C_API tb_status tb_client_next_turn(tb_context* tb, tb_client client, tb_turn* turn);
/// Call it during a TB_TURN_LOAD to say that loading failed, which disconnects the client.
TB_C_API tb_status tb_client_refuse_level(tb_context* tb, tb_client client, const char* why);

// ---- UDP

/// The machine's steady clock.
TB_C_API tb_time tb_now(void);
TB_C_API void tb_sleep_until(tb_time time);

/// Reads "1.2.3.4:5", "[::1]:5" or "localhost:5". Looking up a name blocks.
TB_C_API tb_status tb_address_resolve(tb_context* tb, const char* host_and_port, tb_address* address);
/// Writes an address in the form that `tb_address_resolve` reads. 48 bytes hold any address.
TB_C_API tb_status tb_address_format(tb_context* tb, const tb_address* address, char* text, size_t capacity);

/// A socket never blocks. Port 0 picks a free one, and the host "::" serves both families.
TB_C_API tb_status tb_socket_bind(tb_context* tb, const tb_address* address, tb_socket* socket);
/// A client's socket, on a free port. If `server` is on loopback, no other machine can reach it.
TB_C_API tb_status tb_socket_bind_to_reach(tb_context* tb, const tb_address* server, tb_socket* socket);
TB_C_API tb_status tb_socket_destroy(tb_context* tb, tb_socket socket);
TB_C_API tb_status tb_socket_address(tb_context* tb, tb_socket socket, tb_address* address);

/// Feeds an end what is waiting on a socket.
TB_C_API tb_status tb_server_read_socket(tb_context* tb, tb_server server, tb_socket socket, tb_time now);
TB_C_API tb_status tb_client_read_socket(tb_context* tb, tb_client client, tb_socket socket, tb_time now);
/// Sends what is waiting in an end, and drops what is for a TB_FAMILY_LOCAL peer.
TB_C_API tb_status tb_server_write_socket(tb_context* tb, tb_server server, tb_socket socket);
TB_C_API tb_status tb_client_write_socket(tb_context* tb, tb_client client, tb_socket socket);

// ---- Worlds
// What movement and shots collide with: your engine's physics, or a Quake .map.

/// How far a move through the world got.
typedef struct tb_trace {
  float fraction;  ///< How much of the move was free; 0 if it started solid.
  tb_vec3 end;
  tb_vec3 normal;  ///< The normal of the surface that stopped the move; zero if none did.
  bool started_solid;
} tb_trace;

typedef enum tb_contents TB_32_BITS {
  TB_CONTENTS_EMPTY,
  TB_CONTENTS_SOLID,
  TB_CONTENTS_WATER,
  TB_CONTENTS_SLIME,
  TB_CONTENTS_LAVA
} tb_contents;

/// Equal questions must get equal answers on the server and on every client. `trace` comes filled in as for a
/// free move. These may call only on other worlds and maths.
typedef struct tb_world_def {
  uint32_t size;
  void* user;
  /// Moves a player-sized `box`, given relative to its origin, from one point towards another.
  void (*sweep)(const tb_vec3* from, const tb_vec3* to, const tb_bounds* box, tb_trace* trace, void* user);
  /// Follows a shot or a line of sight [a sweep of no size].
  void (*ray)(const tb_vec3* from, const tb_vec3* to, tb_trace* trace, void* user);
  tb_contents (*contents)(const tb_vec3* point, void* user);  ///< [empty]
} tb_world_def;

TB_C_API tb_status tb_world_create(tb_context* tb, const tb_world_def* def, tb_world* world);
/// Takes all that stands still from the text of a .map, which need not be trusted. `file_name` only goes into
/// messages.
TB_C_API tb_status tb_world_parse_map(tb_context* tb, const char* text, size_t length, const char* file_name,
                                      tb_world* world);
TB_C_API tb_status tb_world_destroy(tb_context* tb, tb_world world);
/// Lists a map's places for players to start.
TB_C_API tb_status tb_world_spawn_point(tb_context* tb, tb_world world, uint32_t index, tb_vec3* origin,
                                        float* yaw);
TB_C_API tb_status tb_world_sweep(tb_context* tb, tb_world world, tb_vec3 from, tb_vec3 to,
                                  const tb_bounds* box, tb_trace* trace);
TB_C_API tb_status tb_world_ray(tb_context* tb, tb_world world, tb_vec3 from, tb_vec3 to, tb_trace* trace);
TB_C_API tb_status tb_world_contents(tb_context* tb, tb_world world, tb_vec3 point, tb_contents* contents);

// ---- Movement
// A body is all that lasts from one command to the next: put it in an entity, and describe its members. `dt`
// is from 0 to 1 s. Settings have no defaults by member: pass null, or change what `tb_*_defaults` gives.
// quake.hpp, blitz.hpp and doom.hpp explain each member, and name the grids that suit it.

/// Moves a box along its velocity, sliding along walls and up steps. Use it to build movement of your own.
TB_C_API tb_status tb_slide_move(tb_context* tb, tb_world world, tb_vec3* origin, tb_vec3* velocity,
                                 const tb_bounds* box, float step_height, tb_time dt);

typedef struct tb_quake_body {
  tb_vec3 origin, velocity;
  tb_bounds box;  ///< About the origin. All zero is that of a standing player, here and in Blitz.
  float water_jump_left;
  bool on_ground, jump_held;
} tb_quake_body;

typedef struct tb_quake_command {
  tb_angles aim;
  float forward, side, up;  ///< Wished speeds.
  bool jump;
} tb_quake_command;

typedef struct tb_quake_settings {
  uint32_t size;
  float gravity, stop_speed, top_speed, acceleration, water_acceleration, friction, water_friction;
  float air_speed, jump_speed, step_height;
} tb_quake_settings;

TB_C_API tb_status tb_quake_defaults(tb_context* tb, tb_quake_settings* settings);
/// QuakeWorld's movement.
TB_C_API tb_status tb_quake_move(tb_context* tb, tb_world world, tb_quake_body* body,
                                 const tb_quake_command* command, const tb_quake_settings* settings,
                                 tb_time dt);

typedef struct tb_blitz_body {
  tb_vec3 origin, velocity, spare, thrown;
  tb_bounds box;
  float yaw, spare_yaw;
  int32_t recovery_left;
  bool on_ground;
} tb_blitz_body;

typedef struct tb_blitz_command {
  float forward, side, turn;  ///< From -1 to 1.
  bool jump;
} tb_blitz_command;

typedef struct tb_blitz_settings {
  uint32_t size;
  float scale, walk_speed, fall_speed, rise_speed, turn_speed, gravity, step_height;
} tb_blitz_settings;

TB_C_API tb_status tb_blitz_defaults(tb_context* tb, tb_blitz_settings* settings);
/// A simple walker with no momentum.
TB_C_API tb_status tb_blitz_move(tb_context* tb, tb_world world, tb_blitz_body* body,
                                 const tb_blitz_command* command, const tb_blitz_settings* settings,
                                 tb_time dt);

typedef struct tb_doom_body {
  tb_vec3 origin, velocity, bob;
  float eye_offset, eye_rate, eye;
  int32_t pitch, crouch, jump_wait, freeze_left, turn_left, bob_phase;
  uint16_t yaw;
  bool on_ground, on_actor, turn_held, running, flying, noclip, bouncer, wants_camera_back;
} tb_doom_body;

typedef struct tb_doom_command {
  int32_t forward, side, up;       ///< A run is 12,800 forward and 10,240 to the side.
  int32_t yaw_delta, pitch_delta;  ///< In 65,536ths of a turn.
  bool jump, crouch, turn_180;
} tb_doom_command;

typedef struct tb_doom_settings {
  uint32_t size;
  float speed, forward_walk, forward_run, side_walk, side_run, air_control, gravity, jump_speed;
  float radius, height, eye_height, step_height;
} tb_doom_settings;

TB_C_API tb_status tb_doom_defaults(tb_context* tb, tb_doom_settings* settings);
/// Makes a body at rest, for a spawn.
TB_C_API tb_status tb_doom_stand(tb_context* tb, tb_vec3 feet, float yaw, const tb_doom_settings* settings,
                                 tb_doom_body* body);
/// Doom's movement, with ZDoom's rules.
TB_C_API tb_status tb_doom_move(tb_context* tb, tb_world world, tb_doom_body* body,
                                const tb_doom_command* command, const tb_doom_settings* settings, tb_time dt);

// ---- The lab
// A whole match in virtual time, over simulated links. One seed and one sequence of calls give one result.
// The lab feeds, updates and destroys its server and clients; all other calls work on them as usual.

/// One simulated player's machine and link. All but `ping` apply to each direction; chances are from 0 to 1.
typedef struct tb_seat {
  uint32_t size;
  tb_time ping, jitter;
  double loss;
  double burst_chance, burst_length;  ///< The chance that a run of losses starts, and its mean length [1].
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
/// Lists what `check_steps` has found: a field that is not deterministic, or bytes that are not described.
TB_C_API tb_status tb_lab_step_fault(tb_context* tb, tb_lab lab, uint32_t index, tb_step_fault* fault);

#ifdef __cplusplus
}
#endif
#undef TB_32_BITS
// NOLINTEND(modernize-deprecated-headers, readability-identifier-naming)

#endif
