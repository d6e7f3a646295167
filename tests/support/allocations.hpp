#pragma once

#include <cstddef>

namespace tb::test {

/// Calls of the global `operator new` so far, in a program that links allocations.cpp.
[[nodiscard]] std::size_t allocations();

}  // namespace tb::test
