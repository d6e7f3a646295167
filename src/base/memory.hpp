#pragma once

#include <cstring>
#include <memory>
#include <memory_resource>
#include <span>
#include <vector>

// All that a server or a client keeps comes from the game's allocator. Constructing a Vector as a copy of
// another would forget that, so name the memory; assigning and moving keep it.

namespace tb {

using Memory = std::pmr::memory_resource*;

template <class T>
using Vector = std::pmr::vector<T>;

using Buffer = Vector<std::uint8_t>;

/// For the parts of the core when something else, such as a demo, uses them.
[[nodiscard]] inline Memory default_memory() { return std::pmr::get_default_resource(); }

/// `insert` at the end, which with an allocator would go an item at a time.
template <class T>
void append(Vector<T>& to, std::span<const std::type_identity_t<T>> items) {
  static_assert(std::is_trivially_copyable_v<T>);
  if (items.empty()) return;
  to.resize(to.size() + items.size());
  std::memcpy(&to[to.size() - items.size()], items.data(), items.size_bytes());
}

template <class T>
void destroy(Memory memory, T* object) {
  std::pmr::polymorphic_allocator<>(memory).delete_object(object);
}

struct Destroyer {
  Memory memory;

  template <class T>
  void operator()(T* object) const {
    destroy(memory, object);
  }
};

template <class T>
using Owned = std::unique_ptr<T, Destroyer>;

template <class T, class... Arguments>
[[nodiscard]] Owned<T> make_owned(Memory memory, Arguments&&... arguments) {
  const auto give_back = [memory](void* room) { memory->deallocate(room, sizeof(T), alignof(T)); };
  std::unique_ptr<void, decltype(give_back)> room(memory->allocate(sizeof(T), alignof(T)), give_back);
  new (room.get()) T(std::forward<Arguments>(arguments)...);  // It may run out of memory itself.
  return {static_cast<T*>(room.release()), {memory}};
}

}  // namespace tb
