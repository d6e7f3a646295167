#include "cli/heap.hpp"

#include <malloc.h>

namespace cli {

void give_back_large_blocks() {
#ifdef __GLIBC__
  // This is glibc's own first value. Left alone, it rises to the largest block that was ever freed. What
  // loading a map needs for a moment then stays resident, at a new place in the heap each time.
  constexpr int large_block = 128 * 1024;
  mallopt(M_MMAP_THRESHOLD, large_block);
  // With fast bins, a thread's last small blocks merge too late for the end of its heap to be given back.
  mallopt(M_MXFAST, 0);
#endif
}

void give_back_free_pages() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace cli
