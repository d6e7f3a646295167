#include "protocol/snapshot/fragments.hpp"

namespace tb {
namespace {

constexpr int fragment_count_bits = 4;
static_assert(Fragment::most < 1 << fragment_count_bits);

}  // namespace

Fragment Fragment::of(Bytes packet, std::uint32_t index) {
  const Bytes rest = packet.subspan(index * full_size);
  return {index, count_for(packet.size()), rest.first(std::min(rest.size(), full_size))};
}

void Fragment::write(BitWriter& out) const {
  out.write(index, fragment_count_bits);
  out.write(count, fragment_count_bits);
  out.write_bytes(bytes);
}

std::optional<Fragment> Fragment::read(BitReader& in) {
  const Fragment fragment{in.read(fragment_count_bits), in.read(fragment_count_bits), in.read_rest()};
  const std::size_t least = fragment.index + 1 == fragment.count ? 1 : full_size;
  const bool fine =
      fragment.index < fragment.count && fragment.bytes.size() >= least && fragment.bytes.size() <= full_size;
  return fine ? std::optional(fragment) : std::nullopt;
}

bool FragmentAssembler::add(PacketId sequence, const Fragment& fragment) {
  const PacketId id = sequence - fragment.index;
  if (id < std::max<PacketId>(id_, 0) || (id == id_ && (is_complete() || fragment.count != count_)))
    return false;
  if (std::exchange(id_, id) != id) {
    count_ = fragment.count;
    arrived_ = 0;
    bytes_.resize(count_ * Fragment::full_size);
  }
  const std::size_t offset = fragment.index * Fragment::full_size;
  copy_all(fragment.bytes, &bytes_[offset]);
  arrived_ |= 1U << fragment.index;
  if (fragment.index + 1 == count_) size_ = offset + fragment.bytes.size();
  return true;
}

}  // namespace tb
