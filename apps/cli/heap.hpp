#pragma once

namespace cli {

/// Has the C library give large blocks back to the system as they are freed. Call it before any thread
/// starts.
void give_back_large_blocks();
/// Gives back the pages between the small blocks that are still in use. It takes milliseconds.
void give_back_free_pages();

}  // namespace cli
