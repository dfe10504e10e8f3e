// Sizes the young generation, so that its collections are cheap and meet the pause goal.
#pragma once

#include "runtime/heap/Sizing.h"

namespace jaot::heap::nursery {

void initialize();
void adapt(const CollectionSummary& summary);

/// How much may be allocated between two collections.
size_t bytes();
/// How much the next young collection may keep young.
size_t survivorBytes();
/// How much larger it could be beside an old space of this size, but for the pause goal.
size_t deniedBytes(size_t oldBytes);
/// The bytes that are expected to be promoted, for each that is allocated.
double promotedShare();
/// How much evacuation fits in a young pause.
size_t evacuationWork();

} // namespace jaot::heap::nursery
