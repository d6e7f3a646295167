#pragma once

#include <cstddef>
#include <tickback/ids.hpp>
#include <type_traits>

namespace tb {

/// An implementation detail of the templates in these headers, and no part of the API.
namespace detail {

struct TypeMark {
  const char* signature = "";  ///< The signature of `key_of<T>`, which gives error messages the type's name.
};

/// Tells C++ types apart without RTTI. It is the address of a TypeMark that each type has to itself.
using TypeKey = const TypeMark*;

template <class T>
[[nodiscard]] TypeKey key_of() {
  // It is not const, so that no linker merges the TypeMarks of two types.
#ifdef _MSC_VER
  static TypeMark mark{__FUNCSIG__};
#else
  static TypeMark mark{__PRETTY_FUNCTION__};
#endif
  return &mark;
}

/// Rows before their value type is known. Entities lie in several runs, each of which leads to the next.
template <class Key>
struct RawRows {
  const Key* keys = nullptr;
  void* values = nullptr;
  std::size_t count = 0;
  std::size_t stride = 0;  ///< The bytes from one value to the next, or 0 for the size of their type.

  /// Replaces these rows with the next run, which starts at `position` or later. It is null in the last run.
  void (*next_run)(RawRows& rows) = nullptr;
  std::size_t position = 0;
  // What `next_run` is listing.
  const void* source = nullptr;
  std::size_t type = 0;
  ClientId owner{};
};

}  // namespace detail

/// A borrowed list of entities, events or messages: `for (auto [id, player] : view.all<Player>())`.
template <class Key, class T>
class Rows {
 public:
  struct Row {
    /// An id is a copy, so it stays the same when its entity is despawned.
    std::conditional_t<std::is_same_v<Key, EntityId>, EntityId, const Key&> key;
    T& value;
  };

  class Iterator {
   public:
    Iterator() = default;
    explicit Iterator(const detail::RawRows<Key>& rows) : run_(rows) { skip_vacant(); }

    Row operator*() const { return {*run_.keys, *static_cast<T*>(run_.values)}; }
    bool operator==(const Iterator& other) const { return run_.keys == other.run_.keys; }
    Iterator& operator++() {
      drop_first();
      skip_vacant();
      return *this;
    }

   private:
    void drop_first() {
      ++run_.keys;
      --run_.count;
      run_.values = static_cast<std::byte*>(run_.values) + (run_.stride != 0 ? run_.stride : sizeof(T));
    }

    void skip_vacant() {
      if constexpr (std::is_same_v<Key, EntityId>) {
        while (run_.count == 0 ? run_.next_run != nullptr : !*run_.keys)
          run_.count == 0 ? run_.next_run(run_) : drop_first();
      }
      if (run_.count == 0) run_.keys = nullptr;
    }

    detail::RawRows<Key> run_;
  };

  explicit Rows(detail::RawRows<Key> raw) : raw_(raw) {}

  [[nodiscard]] Iterator begin() const { return Iterator(raw_); }
  [[nodiscard]] Iterator end() const { return {}; }
  [[nodiscard]] bool empty() const { return begin() == end(); }
  /// Returns the first row's value, or null if there are no rows.
  [[nodiscard]] T* first() const {
    const Iterator row = begin();
    return row == end() ? nullptr : &(*row).value;
  }
  /// Returns the first row's key, or the empty key if there are no rows.
  [[nodiscard]] Key first_key() const { return empty() ? Key{} : (*begin()).key; }

 private:
  detail::RawRows<Key> raw_;
};

}  // namespace tb
