#pragma once

#include <cstdlib>
#include <memory>
#include <span>

namespace tb {

/// An array that begins as zero bytes. Pages that are never written cost no memory, so a table can have a
/// place for every slot although few are used.
template <class T>
class Zeroed {
 public:
  explicit Zeroed(std::size_t size) : items_(static_cast<T*>(std::calloc(size + 1, sizeof(T)))), size_(size) {
    if (!items_) std::abort();
  }

  [[nodiscard]] T& operator[](std::size_t index) const { return all()[index]; }
  [[nodiscard]] std::span<T> all() const { return {items_.get(), size_}; }

 private:
  struct Free {
    void operator()(T* items) const { std::free(items); }
  };

  std::unique_ptr<T, Free> items_;
  std::size_t size_;
};

}  // namespace tb
