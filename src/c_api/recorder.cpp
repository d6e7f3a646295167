#include <tickback/recorder.hpp>

#include "c_api/server.hpp"

namespace tb::c {
namespace {

class HostRecorder : public Object {
 public:
  static constexpr Kind kind = Kind::recorder;

  HostRecorder(Context& owner, tb_server of) : Object(owner, kind), server(of) {}

  /// Refuses while the server is in the midst of a step, or if it has gone.
  [[nodiscard]] ServerEnd& end() const { return to_write(context, server); }
  /// For the calls that still work once the server has gone.
  void check_between_steps() const {
    if (context.has(server.id)) static_cast<void>(end());
  }

  tb_server server;
  Recorder recorder;
  std::vector<std::uint8_t> taken;
};

class HostClip : public Object {
 public:
  static constexpr Kind kind = Kind::clip;

  HostClip(Context& owner, std::future<std::vector<std::uint8_t>> begun)
      : Object(owner, kind), making(std::move(begun)) {}

  std::future<std::vector<std::uint8_t>> making;
  std::vector<std::uint8_t> bytes;
};

}  // namespace
}  // namespace tb::c

using namespace tb::c;
using namespace std::chrono_literals;

tb_status tb_recorder_create(tb_context* tb, tb_server server, tb_recorder* recorder) {
  return call(tb, __func__, [&](Context& context) {
    static_cast<void>(to_write(context, server));
    present(recorder, "recorder");
    recorder->id = context.adopt(std::make_unique<HostRecorder>(context, server));
  });
}

tb_status tb_recorder_destroy(tb_context* tb, tb_recorder recorder) {
  return call(tb, __func__, [&](Context& context) {
    const auto& found = context.get<HostRecorder>(recorder.id);
    found.check_between_steps();
    context.destroy(found);
  });
}

tb_status tb_recorder_start(tb_context* tb, tb_recorder recorder, const char* path) {
  return call(tb, __func__, [&](Context& context) {
    auto& found = context.get<HostRecorder>(recorder.id);
    tb::Server& server = found.end().core();
    unwrap(found.recorder.start(present(path, "path")));
    found.recorder.attach(server);
  });
}

tb_status tb_recorder_start_in_memory(tb_context* tb, tb_recorder recorder) {
  return call(tb, __func__, [&](Context& context) {
    auto& found = context.get<HostRecorder>(recorder.id);
    tb::Server& server = found.end().core();
    unwrap(found.recorder.start_in_memory());
    found.recorder.attach(server);
  });
}

tb_status tb_recorder_take_bytes(tb_context* tb, tb_recorder recorder, const uint8_t** bytes,
                                 size_t* length) {
  return call(tb, __func__, [&](Context& context) {
    auto& found = context.get<HostRecorder>(recorder.id);
    present(bytes, "bytes");
    present(length, "length");
    found.taken = found.recorder.take_bytes();
    *bytes = found.taken.data();
    *length = found.taken.size();
  });
}

tb_status tb_recorder_stop(tb_context* tb, tb_recorder recorder) {
  return call(tb, __func__, [&](Context& context) {
    auto& found = context.get<HostRecorder>(recorder.id);
    found.check_between_steps();
    unwrap(found.recorder.stop());
  });
}

tb_status tb_recorder_is_recording(tb_context* tb, tb_recorder recorder) {
  return call(tb, __func__, [&](Context& context) {
    tb::Recorder& found = context.get<HostRecorder>(recorder.id).recorder;
    if (const std::optional<tb::Error> error = found.take_error()) refuse(TB_SYSTEM_ERROR, error->message);
    return ok_if(found.is_recording());
  });
}

tb_status tb_recorder_note(tb_context* tb, tb_recorder recorder, tb_type_id type, const void* message,
                           size_t size) {
  return call(tb, __func__, [&](Context& context) {
    auto& found = context.get<HostRecorder>(recorder.id);
    found.recorder.note(found.end().game.type(type, TB_MESSAGE, message, size).key(), message);
  });
}

tb_status tb_recorder_keep(tb_context* tb, tb_recorder recorder, tb_time span) {
  return call(tb, __func__, [&](Context& context) {
    auto& found = context.get<HostRecorder>(recorder.id);
    tb::Server& server = found.end().core();
    found.recorder.keep(duration_up_to(30s, span, "span"));
    found.recorder.attach(server);
  });
}

tb_status tb_recorder_cut(tb_context* tb, tb_recorder recorder, tb_client_id viewer, tb_time length,
                          tb_client_id recipient, tb_clip* clip) {
  return call(tb, __func__, [&](Context& context) {
    auto& found = context.get<HostRecorder>(recorder.id);
    const ServerEnd& end = found.end();
    present(clip, "clip");
    clip->id = context.adopt(std::make_unique<HostClip>(
        context, found.recorder.cut(end.seat(viewer), duration_up_to(30s, length, "length"),
                                    end.seat_or_nobody(recipient))));
  });
}

tb_status tb_clip_bytes(tb_context* tb, tb_clip clip, const uint8_t** bytes, size_t* length) {
  return call(tb, __func__, [&](Context& context) {
    auto& found = context.get<HostClip>(clip.id);
    present(bytes, "bytes");
    present(length, "length");
    if (found.making.valid()) {
      if (found.making.wait_for(0s) == std::future_status::timeout) return TB_NONE;
      found.bytes = found.making.get();
    }
    *bytes = found.bytes.data();
    *length = found.bytes.size();
    return TB_OK;
  });
}

tb_status tb_clip_destroy(tb_context* tb, tb_clip clip) {
  return call(tb, __func__, [&](Context& context) { context.destroy(context.get<HostClip>(clip.id)); });
}
