#include "state/record.hpp"

#include "state/codec.hpp"

namespace tb {
namespace {

constexpr int life_bits = 17;

Code base_life(Codes base) { return base.empty() ? 0 : base[0]; }

}  // namespace

void write_record(const Layout& layout, Codes base, Codes record, BitWriter& out) {
  const bool new_life = record[0] != base_life(base);
  out.write_flag(new_life);
  if (new_life) out.write(record[0], life_bits);
  if (is_live(record)) write_delta(layout, base_lanes(layout, base), lanes_of(record), out);
}

void read_record(const Layout& layout, Codes base, std::span<Code> record, BitReader& in) {
  record[0] = in.read_flag() ? in.read(life_bits) : base_life(base);
  if (is_live(record)) {
    read_delta(layout, base_lanes(layout, base), lanes_of(record), in);
  } else {
    copy_all(layout.defaults, lanes_of(record).begin());
  }
}

std::size_t max_record_bits(const Layout& layout) { return 1 + life_bits + max_delta_bits(layout); }

}  // namespace tb
