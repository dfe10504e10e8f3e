// Copying and filling memory that other threads may use meanwhile. They must see no value torn (JLS §17.6, §17.7).
//
// Up to 2 KB the C library moves vectors and words, which keep aligned values whole. Beyond that it uses the
// processor's string instructions for bytes, which do not. So longer ranges are given to it in pieces.
#pragma once

#include <cstddef>

namespace jaot::heap {

/// As memmove. Values of up to 8 bytes stay whole if both addresses and the size are multiples of theirs.
void* copyValues(void* to, const void* from, size_t bytes);
/// As memset, with the same promise.
void* fillValues(void* to, int byte, size_t bytes);

} // namespace jaot::heap
