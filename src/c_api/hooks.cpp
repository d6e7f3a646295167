#include "c_api/hooks.hpp"

namespace tb::c {

static_assert(TB_LOG_WARNING == static_cast<int>(LogLevel::warning));

Hooks HostHooks::get() {
  const tb_context_config& config = context_.config();
  Hooks hooks;
  if (config.allocate != nullptr) hooks.memory = this;
  if (config.log != nullptr) {
    hooks.log = [this, &config](LogLevel level, std::string_view line) {
      std::array<char, 512> text{};
      write_text(text, line);
      tell(config.log, static_cast<tb_log_level>(level), text.data());
    };
  }
  if (config.enter_zone != nullptr)
    hooks.enter_zone = [this, &config](const char* name) { tell(config.enter_zone, name); };
  if (config.leave_zone != nullptr)
    hooks.leave_zone = [this, &config](const char* name) { tell(config.leave_zone, name); };
  return hooks;
}

void* HostHooks::do_allocate(std::size_t bytes, std::size_t alignment) {
  // A C allocator may answer a request for nothing with null.
  void* memory = tell(context_.config().allocate, std::max<std::size_t>(bytes, 1), alignment);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void HostHooks::do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) {
  tell(context_.config().deallocate, memory, std::max<std::size_t>(bytes, 1), alignment);
}

}  // namespace tb::c
