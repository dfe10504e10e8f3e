#include "runtime/heap/Walk.h"

#include "runtime/heap/Heap.h"
#include "runtime/heap/Image.h"
#include "runtime/heap/LargeObjects.h"
#include "runtime/heap/Roots.h"

namespace jaot::heap {

void inspect(FunctionRef<void()> work) {
  threads::stopTheWorld([&] {
    work();
    // Threads will go on to allocate in these blocks.
    blocks::forEach([](uintptr_t block, Space space) {
      if (hasEden(space)) blocks::clearStarts(block);
    });
  });
}

void forEachImageObject(FunctionRef<void(Object*)> visit) {
  for (uintptr_t at = kImageHeapBase; at < savedHeap->imageTop; at += sizeOf(objectAt(at))) visit(objectAt(at));
}

void forEachObject(FunctionRef<void(Object*)> visit) {
  forEachImageObject(visit);
  blocks::forEach([&](uintptr_t block, Space space) {
    if (hasEden(space)) blocks::findStarts(block);
    forEachObjectInBlock(block, visit);
  });
  large::forEach(visit);
}

Object* objectStartingAt(uintptr_t address) {
  ASSERT(threads::isWorldStopped());
  if (address < kImageHeapBase || address >= kHeapEnd || address % objectAlignment()) return nullptr;
  if (address < savedHeap->imageTop) {
    uintptr_t at = addressOf(savedHeap->firstObjects[(address - kImageHeapBase) / kCardSize].get());
    while (at < address) at += sizeOf(objectAt(at));
    return at == address ? objectAt(at) : nullptr;
  }
  Space space = spaceAt(address);
  if (hasEden(space)) blocks::findStartsUpTo(address);
  bool starts =
      space == Space::Large ? large::find(address) == objectAt(address) : space != Space::None && isStart(address);
  return starts ? objectAt(address) : nullptr;
}

void forEachGlobalRoot(FunctionRef<void(Object*)> visit) { roots::forEachUnconditional(visit); }

} // namespace jaot::heap
