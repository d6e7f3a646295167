#pragma once

#include "state/catalog.hpp"

namespace tb {

/// Events or messages as the game reads them: a list of its own structs for each type.
/// The lists keep their memory when cleared.
template <class Key>
class Lists {
 public:
  /// `types` must outlive it.
  Lists(const std::vector<Type>& types, std::size_t usual_count) : types_(&types), lists_(types.size()) {
    for (std::size_t type = 0; type < types.size(); ++type) {
      lists_[type].keys.reserve(usual_count);
      lists_[type].objects.reserve(usual_count * types[type].prototype.size());
    }
  }

  void add(std::size_t type, const Key& key, Codes codes) {
    const Type& described = (*types_)[type];
    List& list = lists_[type];
    const std::size_t offset = list.objects.size();
    list.keys.push_back(key);
    list.objects.insert(list.objects.end(), described.prototype.begin(), described.prototype.end());
    described.exact.unpack(codes, &list.objects[offset]);
  }

  [[nodiscard]] RawRows<Key> rows(TypeKey key) {
    List& list = lists_[index_of(*types_, key)];
    return {list.keys.data(), list.objects.data(), list.keys.size()};
  }

  void clear() {
    for (List& list : lists_) {
      list.keys.clear();
      list.objects.clear();
    }
  }

 private:
  struct List {
    std::vector<Key> keys;
    std::vector<std::byte> objects;
  };

  const std::vector<Type>* types_;
  std::vector<List> lists_;
};

}  // namespace tb
