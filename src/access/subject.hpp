#pragma once

#include <tickback/filters.hpp>

namespace tb::access {

/// The range of that size around `address`.
[[nodiscard]] AddressRange range_around(const Address& address, int bits);
/// Whether `parse_subject` could have given it.
[[nodiscard]] bool well_formed(const AddressRange& range);

/// Ranges come first: by their first address, and then the wider before the narrower.
struct SubjectOrder {
  [[nodiscard]] bool operator()(const Subject& a, const Subject& b) const;
};

}  // namespace tb::access
