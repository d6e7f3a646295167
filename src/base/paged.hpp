#pragma once

#include <cstddef>

#include "base/memory.hpp"

namespace tb {

/// An array whose items begin as `T{}`. A page is allocated when it is first written, so a table can have a
/// place for every slot although few are used. Items never move.
template <class T>
class Paged {
 public:
  Paged(std::size_t size, Memory memory) : pages_((size + page_size - 1) / page_size, memory) {}

  [[nodiscard]] T get(std::size_t index) const {
    const Vector<T>& page = pages_[index / page_size];
    return page.empty() ? T{} : page[index % page_size];
  }
  [[nodiscard]] T& at(std::size_t index) {
    Vector<T>& page = pages_[index / page_size];
    if (page.empty()) page.resize(page_size);
    return page[index % page_size];
  }

  /// Calls `visit(T&)` for each item of the pages that have been written, in order.
  template <class Visit>
  void for_each(Visit visit) {
    for (Vector<T>& page : pages_) {
      for (T& item : page) visit(item);
    }
  }

 private:
  static constexpr std::size_t page_size = 256;

  Vector<Vector<T>> pages_;
};

}  // namespace tb
