#pragma once

#include <cstddef>
#include <span>

// Starts to load a cache line. A server sleeps between ticks and wakes to cold caches, and each client's
// state is spread over some twenty pages. Prefetching the next client's state makes the cache misses overlap.

namespace tb {

inline void prefetch_line([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
  // Without this, GCC drops a loop or a call that does nothing but prefetch.
  asm volatile("");
#endif
}

template <class T>
void prefetch_all(std::span<T> items) {
  const std::span bytes = std::as_bytes(items);
  for (std::size_t at = 0; at < bytes.size(); at += 64) prefetch_line(&bytes[at]);
  if (!bytes.empty()) prefetch_line(&bytes.back());
}

template <class T>
void prefetch(const T& object) {
  prefetch_all(std::span(&object, 1));
}

template <class... T>
void prefetch_each(const T&... objects) {
  (prefetch(objects), ...);
}

}  // namespace tb
