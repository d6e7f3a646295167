// Demos and killcams.

#ifndef TICKBACK_C_DEMO_H
#define TICKBACK_C_DEMO_H

#include <tickback/c/connection.h>

// NOLINTBEGIN(readability-identifier-naming)
TB_BEGIN

/// A recorder costs its server nothing until it is started, or keeps. Either may be destroyed first.
TB_C_API tb_status tb_recorder_create(tb_context* tb, tb_server server, tb_recorder* recorder);
/// Finishes any file, as `tb_recorder_stop` does.
TB_C_API tb_status tb_recorder_destroy(tb_context* tb, tb_recorder recorder);
/// Starts a file, which must not exist. Another thread compresses and writes it.
TB_C_API tb_status tb_recorder_start(tb_context* tb, tb_recorder recorder, const char* path);
/// Starts a demo in memory, for where there are no files or threads. The tick compresses it.
TB_C_API tb_status tb_recorder_start_in_memory(tb_context* tb, tb_recorder recorder);
/// Lends what has been added to the demo in memory since the last call, until the next. The pieces, in order
/// and up to the one after `tb_recorder_stop`, make its file.
TB_C_API tb_status tb_recorder_take_bytes(tb_context* tb, tb_recorder recorder, const uint8_t** bytes,
                                          size_t* length);
/// Finishes the file, and blocks until it is written. It fails if the recording failed at any time.
TB_C_API tb_status tb_recorder_stop(tb_context* tb, tb_recorder recorder);
/// TB_OK while it records, and TB_NONE otherwise. If it has stopped by itself, this fails once with the
/// cause.
TB_C_API tb_status tb_recorder_is_recording(tb_context* tb, tb_recorder recorder);
/// Adds one of the game's messages to the file, beside those that the server broadcasts. A seek replays only
/// the last two seconds of messages, so note lasting facts, such as scores, once a second.
TB_C_API tb_status tb_recorder_note(tb_context* tb, tb_recorder recorder, tb_type_id type,
                                    const void* message, size_t size);

/// Keeps the last `span` of the match in memory for killcams, up to 30 s.
TB_C_API tb_status tb_recorder_keep(tb_context* tb, tb_recorder recorder, tb_time span);
/// Begins to make a clip of the last `length` of one player's view, on another thread. It has only what
/// `recipient` was being sent, or with TB_NOBODY what all players were.
TB_C_API tb_status tb_recorder_cut(tb_context* tb, tb_recorder recorder, tb_client_id viewer, tb_time length,
                                   tb_client_id recipient, tb_clip* clip);
/// Lends a clip's bytes until it is destroyed. TB_NONE until it is made. It is empty if none of that view was
/// kept, or if the viewer was withheld throughout.
TB_C_API tb_status tb_clip_bytes(tb_context* tb, tb_clip clip, const uint8_t** bytes, size_t* length);
TB_C_API tb_status tb_clip_destroy(tb_context* tb, tb_clip clip);

typedef struct tb_playback_info {
  uint32_t size;
  int32_t tick_rate;
  tb_time position, length;
  tb_client_id followed;
  /// The last update made a seek or changed the level. It lists no events, but the last two seconds'
  /// messages.
  bool jumped;
  char damage[256];  ///< What is wrong, if the file is cut short or damaged. It then ends at its last whole
                     ///< second.
} tb_playback_info;

typedef struct tb_demo_player {
  tb_client_id client;
  uint8_t team;
  char name[33];  ///< As the client gave it. Show it as text, and nothing more.
} tb_demo_player;

/// Shows a demo as one of its players saw it, starting with the first. The file need not be trusted. Types
/// and fields are matched with the game's by name. The game's callbacks get `user`, which may be null.
TB_C_API tb_status tb_playback_open(tb_context* tb, tb_game game, const char* path, void* user,
                                    tb_playback* playback);
/// The same for a clip. It has no level, so give it a `user` that has already loaded the match's.
TB_C_API tb_status tb_playback_open_clip(tb_context* tb, tb_game game, const uint8_t* bytes, size_t length,
                                         void* user, tb_playback* playback);
TB_C_API tb_status tb_playback_destroy(tb_context* tb, tb_playback playback);

/// Moves on by `elapsed`, of up to a day, times the speed, and builds the frame.
TB_C_API tb_status tb_playback_update(tb_context* tb, tb_playback playback, tb_time elapsed);
/// After this or `tb_playback_follow`, the next update shows the new view without advancing.
TB_C_API tb_status tb_playback_seek(tb_context* tb, tb_playback playback, tb_time position);
/// With TB_NOBODY, or while that seat is empty, the view is the server's state and has no viewer.
TB_C_API tb_status tb_playback_follow(tb_context* tb, tb_playback playback, tb_client_id client);
/// From 0, which pauses, to 64.
TB_C_API tb_status tb_playback_set_speed(tb_context* tb, tb_playback playback, double speed);

// These are as a client's, and are of the last update.

TB_C_API tb_status tb_playback_get_info(tb_context* tb, tb_playback playback, tb_playback_info* info);
TB_C_API tb_status tb_playback_view(tb_context* tb, tb_playback playback, tb_view* view);
TB_C_API tb_status tb_playback_look(tb_context* tb, tb_playback playback, void* command, size_t size);
TB_C_API tb_status tb_playback_tuning(tb_context* tb, tb_playback playback, void* tuning, size_t size);
TB_C_API tb_status tb_playback_event(tb_context* tb, tb_playback playback, tb_type_id type, uint32_t index,
                                     tb_event* event, void* payload, size_t size);
TB_C_API tb_status tb_playback_message(tb_context* tb, tb_playback playback, tb_type_id type, uint32_t index,
                                       void* message, size_t size);
TB_C_API tb_status tb_playback_player(tb_context* tb, tb_playback playback, uint32_t index,
                                      tb_demo_player* player);

TB_END
// NOLINTEND(readability-identifier-naming)

#endif
