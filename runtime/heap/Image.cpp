#include "runtime/heap/Image.h"

#include "runtime/heap/Roots.h"
#include "runtime/heap/Sizing.h"

namespace jaot::heap {
namespace {

/// Copies depth first, so that what is used together shares pages.
class Freezer {
public:
  Object* freezeGraph(Object* root) {
    Object* copy = freezeObject(root);
    while (!pending_.empty()) {
      Ref* slot = pending_.back();
      pending_.pop_back();
      *slot = freezeObject(slot->get());
    }
    return copy;
  }

private:
  Object* freezeObject(Object* object) {
    if (isForwarded(object)) return forwardee(object);
    size_t size = sizeAfterMove(object, *object);
    if (size > kHeapBase - saved_.imageTop)
      fatal(concat("the objects to be saved take more than ", (kHeapBase - kImageHeapBase) / kMiB, " MB"));
    Object* copy = copyObject(object, *object, saved_.imageTop, size);
    *object = forwardingTo(copy);
    saved_.imageTop += size;
    saved_.firstObjects.resize(alignUp(saved_.imageTop - kImageHeapBase, kCardSize) / kCardSize, copy);
    size_t first = pending_.size();
    forEachSlot(copy, [&](Ref* slot) {
      if (!isInImage(slot->get())) pending_.push_back(slot);
    });
    std::ranges::reverse(std::span(pending_).subspan(first));
    return copy;
  }

  SavedHeap& saved_ = *savedHeap;
  std::vector<Ref*> pending_;
};

} // namespace

void moveAllToImage() {
  ASSERT(threads::isWorldStopped());
  if (roots::codeNamesObjects())
    fatal("the heap cannot be frozen once compiled code names an object outside the image");
  // A stored hash at most doubles an object.
  commitSpaceOrDie(savedHeap->imageTop, std::min(2 * footprint(), kHeapBase - savedHeap->imageTop));
  std::vector<Ref*> imageRoots;
  forEachImageRoot(true, [&](Ref* slot) {
    if (!isInImage(slot->get())) imageRoots.push_back(slot);
  });
  Freezer freezer;
  for (Ref* slot : imageRoots) *slot = freezer.freezeGraph(slot->get());
  roots::updateStrong(true, [&](Object* object) { return freezer.freezeGraph(object); });
  roots::updateWeak(true, [](Object* object) { return isForwarded(object) ? forwardee(object) : nullptr; });
  cleanCards(kImageHeapBase, savedHeap->imageTop);
}

Bytes image() { return {reinterpret_cast<const uint8_t*>(kImageHeapBase), savedHeap->imageTop - kImageHeapBase}; }

} // namespace jaot::heap
