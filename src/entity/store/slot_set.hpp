#pragma once

#include <bit>

#include "entity/store/slots.hpp"

namespace tb {

/// One bit for each slot.
class SlotSet {
 public:
  using Word = std::uint64_t;
  static constexpr std::size_t word_size = 64;

  explicit SlotSet(const Slots& slots)
      : words_((slots.count() + word_size - 1) / word_size, slots.memory()) {}

  [[nodiscard]] bool contains(Slot slot) const { return (words_[slot / word_size] & bit_of(slot)) != 0; }
  void insert(Slot slot) { words_[slot / word_size] |= bit_of(slot); }
  void erase(Slot slot) { words_[slot / word_size] &= ~bit_of(slot); }
  void clear() { std::ranges::fill(words_, 0); }
  [[nodiscard]] std::span<const Word> words() const { return words_; }

  /// Calls `visit(slot)` for each slot in order, apart from those in `except`. `visit` may erase its slot.
  template <class Visit>
  void for_each(Visit visit, const SlotSet* except = nullptr) const {
    for (std::size_t i = 0; i < words_.size(); ++i)
      for_each_in(i, except != nullptr ? words_[i] & ~except->words_[i] : words_[i], visit);
  }
  /// Calls `visit(slot)` for each bit of `word`, which is the word at `index`.
  template <class Visit>
  static void for_each_in(std::size_t index, Word word, Visit&& visit) {
    for (; word != 0; word &= word - 1)
      visit(index * word_size + static_cast<std::size_t>(std::countr_zero(word)));
  }

 private:
  [[nodiscard]] static Word bit_of(Slot slot) { return Word{1} << slot % word_size; }

  Vector<Word> words_;
};

}  // namespace tb
