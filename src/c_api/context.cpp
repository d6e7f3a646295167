#include "c_api/context.hpp"

#include <bit>
#include <tickback/keys.hpp>

#include "c_api/values.hpp"

namespace tb::c {
namespace {

/// What an open context holds. Bytes that were never opened, or were copied from elsewhere, do not match.
tb_context badge(const tb_context* home, std::uint64_t context) {
  const std::uint64_t place = reinterpret_cast<std::uintptr_t>(home);
  return {{context, place, ~context, place ^ 0x6B6361626B636974}};
}

std::string name_of(Kind kind) {
  constexpr std::array names{"game",   "server", "client",   "step", "view",     "world",
                             "socket", "lab",    "recorder", "clip", "playback", "host"};
  return names.at(static_cast<std::size_t>(kind));
}

}  // namespace

void refuse(tb_status status, std::string_view message) { throw Refusal{status, std::string(message)}; }

void refuse_null(std::string_view name) { refuse(TB_NULL_POINTER, std::string(name) + " is null"); }

Object::Object(Context& owner, Kind kind) : context(owner), kind_(kind), slot_(owner.claim_slot(*this)) {}

Object::~Object() {
  context.slots_[slot_].object = nullptr;
  context.vacant_.push_back(slot_);
}

std::uint64_t Object::issue() { return id_ = context.slots_[slot_].last_id += Context::slot_count; }

Context::Context(tb_context& home, const tb_context_config& config)
    : home_(home), config_(config), slots_(1) {  // Slot 0 stays empty, so that no handle is zero.
  std::array<std::uint8_t, sizeof salt_> salt{};
  system_entropy(salt);
  salt_ = std::bit_cast<std::uint64_t>(salt);
  home = badge(&home, reinterpret_cast<std::uintptr_t>(this));
}

Context::~Context() {
  home_ = {};
  // A game is older than all that uses it.
  while (!adopted_.empty()) adopted_.pop_back();
}

Context* Context::at(const tb_context* home) {
  if (home == nullptr) return nullptr;
  const tb_context wanted = badge(home, home->opaque[0]);
  if (home->opaque[1] != wanted.opaque[1] || home->opaque[2] != wanted.opaque[2] ||
      home->opaque[3] != wanted.opaque[3])
    return nullptr;
  return reinterpret_cast<Context*>(static_cast<std::uintptr_t>(home->opaque[0]));
}

std::uint32_t Context::claim_slot(Object& object) {
  if (vacant_.empty()) {
    if (slots_.size() == slot_count) refuse(TB_SYSTEM_ERROR, "the context is full");
    // Generations begin at random, so another context's handle matches one time in 2^44.
    slots_.push_back({nullptr, salt_ * slot_count + slots_.size()});
    vacant_.reserve(slots_.capacity());  // So that giving a slot back cannot fail.
    vacant_.push_back(static_cast<std::uint32_t>(slots_.size() - 1));
  }
  const std::uint32_t slot = vacant_.back();
  vacant_.pop_back();
  slots_[slot].object = &object;
  return slot;
}

void Context::refuse_handle(std::uint64_t id, Kind kind, const Object* in_its_slot) {
  if (in_its_slot != nullptr && in_its_slot->id_ == id)
    refuse(TB_STALE_HANDLE, "a " + name_of(in_its_slot->kind_) + " was given for a " + name_of(kind));
  refuse(TB_STALE_HANDLE,
         "the " + name_of(kind) + (id == 0 ? " is zero" : " has ended, or is not of this context"));
}

std::uint64_t Context::adopt(std::unique_ptr<Object> object) {
  Object& adopted = *adopted_.emplace_back(std::move(object));
  return adopted.id() != 0 ? adopted.id() : adopted.issue();
}

void Context::destroy(const Object& object) {
  const auto found = std::ranges::find(adopted_, &object, &std::unique_ptr<Object>::get);
  require(found != adopted_.end(), "it is only lent, and ends by itself");
  adopted_.erase(found);
}

tb_status Context::report(tb_status status, std::string_view where, std::string_view cause) {
  std::span<char> rest(message_);
  for (const std::string_view part : {where, std::string_view(": "), cause}) {
    write_text(rest, part);
    rest = rest.subspan(std::strlen(rest.data()));
  }
  const Scoped muted = mute();
  try {
    if (config_.on_error != nullptr) config_.on_error(status, message(), config_.user);
  } catch (...) {  // It is being told of a failure, which it will get as a status anyway.
  }
  return status;
}

tb_status Context::report_exception(const char* function) {
  try {
    throw;
  } catch (const Refusal& refusal) {
    return report(refusal.status, function, refusal.message);
  } catch (const std::bad_alloc&) {
    is_broken_ = true;
    return report(TB_BROKEN, function, "out of memory");
  } catch (...) {
    is_broken_ = true;
    return report(TB_BROKEN, function, "a callback threw an exception");
  }
}

}  // namespace tb::c

using namespace tb::c;

const char* tb_version() { return TICKBACK_VERSION; }

tb_status tb_context_open(tb_context* tb, const tb_context_config* config) {
  if (tb == nullptr) return TB_BAD_CONTEXT;
  try {
    const tb_context_config whole = config != nullptr ? read_sized(config, "config") : tb_context_config{};
    require((whole.allocate == nullptr) == (whole.deallocate == nullptr), "give both or neither");
    new Context(*tb, whole);  // `tb` now owns it.
    return TB_OK;
  } catch (const Refusal& refusal) {
    *tb = {};
    return refusal.status;
  } catch (...) {
    *tb = {};
    return TB_BROKEN;
  }
}

tb_status tb_context_close(tb_context* tb) {
  Context* context = Context::at(tb);
  if (context == nullptr) return TB_BAD_CONTEXT;
  if (context->is_in_call())
    return call(tb, __func__, [](Context&) { refuse(TB_BUSY, "a callback cannot close its context"); });
  delete context;
  return TB_OK;
}

const char* tb_error_message(const tb_context* tb) {
  const Context* context = Context::at(tb);
  return context != nullptr ? context->message() : "the context is not open";
}

tb_status tb_context_callback_type(tb_context* tb, tb_type_id* type) {
  return call(tb, __func__, [&](Context& context) {
    *present(type, "type") = context.callback_type.value_or(0);
    return ok_if(context.callback_type.has_value());
  });
}

tb_status tb_context_applicant_password(tb_context* tb, const char** password) {
  return call(tb, __func__, [&](Context& context) {
    *present(password, "password") = context.applicant_password != nullptr ? context.applicant_password : "";
    return ok_if(context.applicant_password != nullptr);
  });
}

tb_status tb_key_generate(tb_context* tb, tb_key* secret_key, tb_key* public_key) {
  return call(tb, __func__, [&](Context&) {
    present(secret_key, "secret_key");
    const auto key = tb::SecretKey::generate();
    *present(public_key, "public_key") = to_c(key.public_key().bytes);
    *secret_key = to_c(key.bytes);
  });
}
