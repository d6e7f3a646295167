#pragma once

#include <cstring>
#include <deque>
#include <memory>
#include <memory_resource>
#include <span>
#include <vector>

// All that a server or a client keeps comes from the game's allocator. A copy-constructed Vector would use
// the default allocator instead, so pass the memory when copying. Assigning and moving keep the allocator.

namespace tb {

using Memory = std::pmr::memory_resource*;

template <class T>
using Vector = std::pmr::vector<T>;

template <class T>
using Deque = std::pmr::deque<T>;

using Buffer = Vector<std::uint8_t>;

/// The allocator for parts of the core that are used outside a server or a client, as by a demo.
[[nodiscard]] inline Memory default_memory() { return std::pmr::get_default_resource(); }

/// Appends with one memcpy. With a custom allocator, `insert` would copy an item at a time.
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
  new (room.get()) T(std::forward<Arguments>(arguments)...);  // If this throws, `room` frees the memory.
  return {static_cast<T*>(room.release()), {memory}};
}

}  // namespace tb
