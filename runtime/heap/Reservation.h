// The heap's addresses. All can be read, and only the two ends that are in use written: blocks have the lower one and
// large objects the upper. So a limit on the process's data counts what is used, and not what is reserved.
#pragma once

#include <cstdint>

namespace jaot::heap::reservation {

void initialize();
uintptr_t top();

// These need the allocation lock, or the world stopped.
/// Makes all outside [blocksEnd, largeBottom) writable, with its side tables. False if the system refuses.
bool commit(uintptr_t blocksEnd, uintptr_t largeBottom);
/// Makes what lies between them read-only again. Its pages have been discarded.
void uncommit(uintptr_t blocksEnd, uintptr_t largeBottom);
/// Huge pages would make a short program's memory many times what it touches, so they are asked for late.
void useHugePages();

} // namespace jaot::heap::reservation
