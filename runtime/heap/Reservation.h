// The heap's addresses. All can be read, and only the two ends that are in use written: blocks have the lower one and
// large objects the upper. So a limit on the process's data counts what is used, and not what is reserved.
#pragma once

#include <cstdint>

namespace jaot::heap::reservation {

void initialize();
/// Where the blocks start: see Placement.h.
uintptr_t bottom();
uintptr_t top();

// These need the allocation lock, or the world stopped.
/// Makes a range writable, with its side tables. The read-only gap between the two ends must stay in one piece, so the
/// range must not lie strictly inside it. False if the system refuses.
bool commit(uintptr_t start, uintptr_t end);
/// Widens the gap over the free blocks beside it whose pages have been discarded.
void uncommitFreeBlocks();
/// Huge pages would make a short program's memory many times what it touches, so they are asked for late.
void useHugePages();
/// The same for the tables that are read at random, which pays only in a heap that is far larger.
void useHugePagesForTables();

} // namespace jaot::heap::reservation
