// Listing the objects of stacks that are still, so that no collection has to read those stacks again.
#include "runtime/heap/Collector.h"
#include "runtime/heap/Cycle.h"
#include "runtime/heap/Limits.h"
#include "runtime/heap/Regions.h"
#include "runtime/heap/Roots.h"

namespace jaot::heap {
namespace {

/// Only a compaction moves a large object, and that reads every stack.
void addHolds(Array* objects, int count) {
  for (Ref object : objects->elements<Ref>())
    if (spaceOf(object) != Space::Large) std::atomic_ref(blockAt(addressOf(object.get())).holds) += count;
}

} // namespace

void settleStacks(CollectionSummary& summary) {
  ASSERT(threads::isWorldStopped());
  const int64_t start = sizing::nanoseconds();
  OldAllocator allocator(cycle::isMarking());
  std::vector<Object*> objects;
  auto settle = [&](FunctionRef<void(StackSet::Visitor)> stacks, Class* arrayClass) -> Array* {
    objects.clear();
    // A word that seems to point to a young object does so by chance.
    auto add = [&](Object* object) {
      if (isOld(object)) objects.push_back(object);
    };
    stacks([&](const StoppedStack& stack) { roots::forEachPinnedBy(stack, add); });
    std::ranges::sort(objects);
    objects.erase(std::unique(objects.begin(), objects.end()), objects.end());

    auto length = static_cast<int32_t>(objects.size());
    size_t size = arraySize(arrayClass, length);
    auto* array = static_cast<Array*>(objectAt(allocator.allocate(size, limits::copyLimit())));
    if (!array) return nullptr;
    std::memset(static_cast<void*>(array), 0, size);
    array->klass = arrayClass;
    array->length = length;
    for (size_t i = 0; i < objects.size(); ++i) array->setObjectAt(i, objects[i]);
    setStart(addressOf(array));
    addHolds(array, 1);
    summary.hasSettledStacks = true;
    return array;
  };
  for (const StackSet* set = StackSet::first; set; set = set->next)
    if (set->settle) set->settle(summary.isFull, settle);
  allocator.close();
  if (summary.hasSettledStacks) summary.settlingNanos = sizing::nanoseconds() - start;
}

void unsettle(Array* objects) { addHolds(objects, -1); }

} // namespace jaot::heap
