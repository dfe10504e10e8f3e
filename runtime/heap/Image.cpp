#include "runtime/heap/Image.h"

#include "runtime/heap/Roots.h"
#include "runtime/heap/Sizing.h"

namespace jaot::heap {
namespace {

/// What lies near the roots is used by most runs, so it is copied first. The rest goes depth first, so that what is
/// used together shares pages.
class Freezer {
public:
  /// Copies a root, what it refers to, and the small arrays of those, such as a string's bytes.
  Object* freezeNear(Object* root) {
    Object* copy = freezeObject(root);
    for (Ref* slot : takePending()) {
      *slot = freezeObject(slot->get());
      for (Ref* further : takePending()) {
        if (isForwarded(further->get()) || isSmallLeaf(further->get()))
          *further = freezeObject(further->get());
        else
          deferred_.push_back(further);
      }
    }
    return copy;
  }

  void freezeRest() {
    for (pending_.assign(deferred_.rbegin(), deferred_.rend()); !pending_.empty();) {
      Ref* slot = pending_.back();
      pending_.pop_back();
      *slot = freezeObject(slot->get());
    }
  }

private:
  static bool isSmallLeaf(Object* object) {
    // An estimate, above most strings.
    constexpr size_t kSmall = 256;
    return object->klass->kind == ClassKind::PrimitiveArray && baseSize(object) < kSmall;
  }

  /// In the order of their addresses.
  std::vector<Ref*> takePending() {
    std::ranges::reverse(pending_);
    return std::exchange(pending_, {});
  }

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
  std::vector<Ref*> pending_, deferred_;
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
  for (Ref* slot : imageRoots) *slot = freezer.freezeNear(slot->get());
  roots::updateStrong(true, [&](Object* object) { return freezer.freezeNear(object); });
  freezer.freezeRest();
  roots::updateWeak(true, [](Object* object) { return isForwarded(object) ? forwardee(object) : nullptr; });
  cleanCards(kImageHeapBase, savedHeap->imageTop);
}

Bytes image() { return {reinterpret_cast<const uint8_t*>(kImageHeapBase), savedHeap->imageTop - kImageHeapBase}; }

} // namespace jaot::heap
