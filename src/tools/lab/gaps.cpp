#include "tools/lab/gaps.hpp"

#include <fmt/format.h>

namespace tb {
namespace {

std::size_t lowest_bit(std::size_t number) { return number & (~number + 1); }

}  // namespace

std::vector<Gap> gaps_in(const Type& type) {
  std::vector<const FieldLayout*> owners(type.prototype.size());
  for (const FieldLayout& field : type.exact.fields) {
    for (const QuantizedScalar& scalar : field.of(std::span(type.exact.scalars)))
      std::fill_n(&owners[scalar.offset], scalar.size(), &field);
  }
  const auto field_at = [&](std::size_t offset) {
    return offset < owners.size() ? std::string_view(owners[offset]->name).substr(type.name.size() + 1) : "";
  };

  owners.resize(type.size);
  std::vector<Gap> gaps;
  for (std::size_t first = 0; first < owners.size();) {
    std::size_t end = first;
    while (end < owners.size() && owners[end] == nullptr) ++end;
    if (end > first) gaps.push_back({first, end, first > 0 ? field_at(first - 1) : "", field_at(end)});
    first = end + 1;
  }
  return gaps;
}

// Padding runs from a misaligned offset to the next aligned one, with no field in between. The struct's own
// alignment is the largest in it, and divides its size.
bool may_be_padding(const Type& type, const Gap& gap, std::size_t offset) {
  if (type.size == 1) return true;  // An empty struct is a byte of it.
  const std::size_t alignment = std::min(lowest_bit(type.size), alignof(std::max_align_t));
  return offset % alignment != 0 && offset + lowest_bit(offset) <= gap.end;
}

std::string name_of(const Type& type, const Gap& gap) {
  std::vector<std::string> neighbours;
  if (!gap.field_before.empty()) neighbours.push_back(fmt::format("after {}", gap.field_before));
  if (!gap.field_after.empty()) neighbours.push_back(fmt::format("before {}", gap.field_after));
  const std::string place = gap.end - gap.first == 1
                                ? fmt::format("{} at byte {}", type.name, gap.first)
                                : fmt::format("{} at bytes {} to {}", type.name, gap.first, gap.end - 1);
  return neighbours.empty() ? place : fmt::format("{} ({})", place, fmt::join(neighbours, ", "));
}

}  // namespace tb
