// New objects in the free lines of old blocks.
//
// An object that a stack pins keeps its block from being emptied. Where many stacks do so, as those of parked virtual
// threads, most of the heap is in the free lines of such blocks. So those serve as Eden, and are collected with it.
// What is pinned there becomes old at once.
#pragma once

#include "runtime/heap/Blocks.h"

/// All of this needs the allocation lock, or the world stopped.
namespace jaot::heap::recycling {

/// Whether so much lies in roomy blocks that it should be used before free blocks are.
bool isPreferred();
/// Until the next collection, makes `take` use the holes of every block.
void useAllHoles();

/// Whole lines that are not zeroed: at least `least` bytes and, if the hole has them, `wanted`. Empty if there are
/// none.
/// Only with `maySkip` does it give up holes that are too short, to look further.
std::span<char> take(size_t least, size_t wanted, bool maySkip);

/// Ends recycling for a collection, and returns the blocks. Their lines are for its sweep to offer again.
std::vector<uintptr_t> finish();

} // namespace jaot::heap::recycling
