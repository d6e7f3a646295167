#pragma once

#include <cstddef>
#include <cstdlib>

#include "base/memory.hpp"

namespace tb {

/// An array that begins as zero bytes. From the system's heap, pages that are never written cost no memory,
/// so a table can have a place for every slot although few are used.
template <class T>
class Zeroed {
 public:
  Zeroed(std::size_t size, Memory memory) : items_(nullptr, {memory, size}) {
    const std::size_t bytes = items_.get_deleter().bytes();
    items_.reset(static_cast<T*>(is_heap(memory) ? std::calloc(bytes, 1)
                                                 : std::memset(memory->allocate(bytes), 0, bytes)));
    if (!items_) std::abort();
  }

  [[nodiscard]] T& operator[](std::size_t index) const { return all()[index]; }
  [[nodiscard]] std::span<T> all() const { return {items_.get(), items_.get_deleter().size}; }

 private:
  [[nodiscard]] static bool is_heap(Memory memory) { return memory == std::pmr::new_delete_resource(); }

  struct Free {
    Memory memory;
    std::size_t size;

    [[nodiscard]] std::size_t bytes() const { return (size + 1) * sizeof(T); }
    void operator()(T* items) const {
      is_heap(memory) ? std::free(items) : memory->deallocate(items, bytes());
    }
  };

  std::unique_ptr<T, Free> items_;
};

}  // namespace tb
