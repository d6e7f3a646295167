#pragma once

#include <array>
#include <memory>
#include <optional>
#include <utility>

#include "base/scoped.hpp"
#include "c_api/arguments.hpp"

namespace tb::c {

class Context;

enum class Kind : std::uint8_t {
  game,
  server,
  client,
  step,
  view,
  world,
  socket,
  lab,
  recorder,
  clip,
  playback,
  host
};

/// What a handle names. It holds one slot of its context, and a handle is that slot and a generation.
class Object {
 public:
  /// It begins with no handle.
  Object(Context& owner, Kind kind);
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object();

  /// Makes a new handle, which ends any that it had.
  std::uint64_t issue();
  void revoke() { id_ = 0; }
  /// 0 if it has none.
  [[nodiscard]] std::uint64_t id() const { return id_; }

  Context& context;

 private:
  friend Context;

  Kind kind_;
  std::uint32_t slot_;
  std::uint64_t id_ = 0;
};

class Context {
 public:
  explicit Context(tb_context& home, const tb_context_config& config);
  ~Context();

  /// Null unless it is open.
  [[nodiscard]] static Context* at(const tb_context* home);
  [[nodiscard]] tb_context* home() const { return &home_; }
  [[nodiscard]] const tb_context_config& config() const { return config_; }

  /// Runs the body of one of the ABI's functions. Nothing that it throws gets further.
  template <class Body>
  tb_status run(const char* function, Body& body) {
    if (is_muted_) return TB_BUSY;
    if (is_broken_) return TB_BROKEN;
    const Scoped inside(is_in_call_, true);
    tb_status status = TB_OK;
    try {
      if constexpr (std::is_void_v<decltype(body(*this))>) {
        body(*this);
      } else {
        status = body(*this);
      }
    } catch (...) {
      return report_exception(function);
    }
    return is_broken_ ? TB_BROKEN : status;  // A call that a callback made may have broken it.
  }

  tb_status report(tb_status status, std::string_view where, std::string_view cause);
  [[nodiscard]] const char* message() const { return message_.data(); }
  [[nodiscard]] bool is_in_call() const { return is_in_call_; }

  /// For a callback that runs while the core is in mid-thought: `get` refuses until it ends.
  Scoped<bool> seal() { return {is_sealed_, true}; }
  /// For a callback that may call nothing.
  Scoped<bool> mute() { return {is_muted_, true}; }
  [[nodiscard]] bool is_muted() const { return is_muted_; }
  void check_unsealed() const {
    if (is_sealed_) refuse(TB_BUSY, "this callback may call only on worlds and maths");
  }

  /// Whether a handle still names something.
  [[nodiscard]] bool has(std::uint64_t id) const {
    return in_slot_of(id) != nullptr && in_slot_of(id)->id_ == id;
  }
  /// Even while sealed.
  template <class T>
  [[nodiscard]] T& find(std::uint64_t id) const {
    return static_cast<T&>(find(id, T::kind));
  }
  template <class T>
  [[nodiscard]] T& get(std::uint64_t id) const {
    T& object = find<T>(id);
    check_unsealed();
    return object;
  }

  /// Keeps it until `destroy` or the context's end, and returns its handle.
  std::uint64_t adopt(std::unique_ptr<Object> object);
  /// Refuses what was only lent.
  void destroy(const Object& object);

  std::optional<tb_type_id> callback_type;   ///< The type whose callback is running.
  const char* applicant_password = nullptr;  ///< Null unless `admit` is running.

 private:
  friend Object;

  static constexpr std::uint64_t slot_count = 1 << 20;  ///< The other 44 bits of a handle are its generation.

  struct Slot {
    Object* object = nullptr;
    std::uint64_t last_id = 0;
  };

  [[nodiscard]] Object* in_slot_of(std::uint64_t id) const {
    const auto slot = static_cast<std::size_t>(id % slot_count);
    return slot < slots_.size() ? slots_[slot].object : nullptr;
  }
  [[nodiscard]] Object& find(std::uint64_t id, Kind kind) const {
    Object* object = in_slot_of(id);
    if (object == nullptr || object->id_ != id || object->kind_ != kind) refuse_handle(id, kind, object);
    return *object;
  }
  [[noreturn]] static void refuse_handle(std::uint64_t id, Kind kind, const Object* in_its_slot);
  std::uint32_t claim_slot(Object& object);
  tb_status report_exception(const char* function);

  tb_context& home_;
  tb_context_config config_;
  std::uint64_t salt_ = 0;
  std::vector<Slot> slots_;
  std::vector<std::uint32_t> vacant_;
  std::vector<std::unique_ptr<Object>> adopted_;  ///< Oldest first.
  bool is_in_call_ = false, is_sealed_ = false, is_muted_ = false, is_broken_ = false;
  std::array<char, 512> message_{};
};

/// The whole of each of the ABI's functions. `body` takes the Context, and returns a status or nothing.
template <class Body>
tb_status call(tb_context* tb, const char* function, Body body) {
  Context* context = Context::at(tb);
  return context != nullptr ? context->run(function, body) : TB_BAD_CONTEXT;
}

}  // namespace tb::c
