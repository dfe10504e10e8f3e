// Three passes: the first writes each object's destination in its status word, the second updates every reference, and
// the third moves the objects in the order of the first, which overwrites none that is still to move.
#include "runtime/heap/Compactor.h"

#include "runtime/heap/Image.h"
#include "runtime/heap/Limits.h"
#include "runtime/heap/Regions.h"
#include "runtime/heap/Reservation.h"
#include "runtime/heap/Roots.h"
#include "runtime/heap/Sizing.h"

#include <deque>

namespace jaot::heap {
namespace {

struct Extent {
  uintptr_t start, end;
  auto operator<=>(const Extent&) const = default;
};

Extent pagesOf(Object* object) {
  LargeHeader& header = LargeHeader::of(object);
  return {addressOf(&header), addressOf(&header) + header.bytes};
}

bool isPinned(const Object* object) { return object->status & status::kPinned; }
bool isPackable(const Object* object) { return baseSize(object) <= kLargestPackedObject; }

template <class Visit> void forEachInBlocks(const Visit& visit) {
  blocks::forEach([&](uintptr_t block, Space) { forEachObjectInBlock(block, visit); });
}

class Compactor {
public:
  void run(Compaction kind) {
    large::retreat();
    findPinned();
    forEachInBlocks([&](Object* object) { plan(object, isPinned(object) ? object : placeInBlocks(object)); });
    bool isOverLimit = footprint() > limits::copyLimit();
    planPacking();
    // A numbered hash is found by address until it is stored in its object, which sliding a large one does not do.
    planLarge(kind == Compaction::Everything && !areHashesNumbered());
    updateReferences();
    moveWithinBlocks(isOverLimit);
    moveLarge();
  }

private:
  struct SavedStatus {
    Ref object;
    uint32_t bits;
  };

  void findPinned() {
    auto pin = [&](Object* object) {
      if (isPinned(object)) return;
      object->status |= status::kPinned;
      if (spaceOf(object) == Space::Large)
        largePins_.push_back(pagesOf(object));
      else
        blockPins_.push_back({addressOf(object), addressOf(object) + sizeOf(object)});
    };
    roots::forEachPinned(true, pin);
    forEachStack(/*withSettled=*/true, [&](const StoppedStack& stack) { roots::forEachPinnedBy(stack, pin); });
    roots::forEachNamedByCode(pin);
    forEachBlockRun(large::bottom(), Space::Large,
                    [&](uintptr_t start, uintptr_t end) { blockPins_.push_back({start, end}); });
    std::ranges::sort(blockPins_, std::greater());
  }

  void plan(Object* object, Object* destination) {
    if (uint32_t bits = object->status & ~status::kPinned) saved_.push_back({object, bits});
    object->status = Ref(destination).bits;
  }

  /// Gives the object its status back, and returns its destination.
  Object* takePlan(Object* object) {
    Object* destination = forwardee(object);
    object->status = 0;
    if (!saved_.empty() && saved_.front().object.get() == object) {
      object->status = saved_.front().bits;
      saved_.pop_front();
    }
    return destination;
  }

  /// The next destination that overlaps no pinned object. For an object in a block it is never above the object's
  /// present address, even though moving may add a stored hash. Null if no block can be had.
  Object* placeInBlocks(Object* object) {
    auto end = [&] { return top_ + (top_ == addressOf(object) ? sizeOf(object) : sizeAfterMove(object, *object)); };
    for (; !blockPins_.empty() && end() > blockPins_.back().start; blockPins_.pop_back()) top_ = blockPins_.back().end;
    if (end() > reservation::top()) return nullptr;
    // All below are in use, so this one is the lowest free block.
    for (; blocksEnd_ < end(); blocksEnd_ += kBlockSize)
      if (spaceAt(blocksEnd_) == Space::None && !blocks::acquire(Space::Old)) return nullptr;
    return objectAt(std::exchange(top_, end()));
  }

  void planPacking() {
    large::forEach([&](Object* object) { large_.push_back(object); });
    std::ranges::sort(large_);
    std::vector<Object*> rest;
    bool hasRoom = true;
    for (Object* object : large_) {
      Object* destination = nullptr;
      if (hasRoom && isPackable(object) && !isPinned(object)) {
        destination = placeInBlocks(object);
        hasRoom = destination != nullptr;
      }
      if (destination) plan(object, destination);
      (destination ? packed_ : rest).push_back(object);
    }
    large_.assign(rest.rbegin(), rest.rend());
  }

  void planLarge(bool slides) {
    if (slides) large::claimFreeBlocks();
    for (Space other : {Space::Old, Space::None})
      forEachBlockRun(large::bottom(), other,
                      [&](uintptr_t start, uintptr_t end) { largePins_.push_back({start, end}); });
    std::ranges::sort(largePins_);
    uintptr_t bottom = reservation::top();
    for (Object* object : large_) {
      if (!slides || isPinned(object)) {
        plan(object, object);
        continue;
      }
      size_t bytes = LargeHeader::of(object).bytes;
      for (; !largePins_.empty() && bottom - bytes < largePins_.back().end; largePins_.pop_back())
        bottom = largePins_.back().start;
      bottom -= bytes;
      plan(object, objectAt(bottom + sizeof(LargeHeader)));
    }
  }

  static void updateReferences() {
    auto updateSlot = [](Ref* slot) {
      if (!isInImage(slot->get()) && forwardee(slot->get()) != slot->get()) *slot = forwardee(slot->get());
    };
    auto updateObject = [&](Object* object) { forEachSlot(object, updateSlot); };
    forEachInBlocks(updateObject);
    std::ranges::for_each(large::oldWithReferences(), updateObject);
    forEachImageRoot(true, updateSlot);
    auto updateRoot = [](Object* object) { return forwardee(object); };
    roots::updateStrong(true, updateRoot);
    roots::updateWeak(true, updateRoot);
  }

  void moveToBlocks(Object* object) {
    Object* destination = takePlan(object);
    if (destination != object) {
      bool storesHash = storesHashOnMove(*object);
      int32_t hash = storesHash ? hashInPlace(object) : 0;
      std::memmove(destination, object, sizeOf(object));
      if (storesHash) storeHash(destination, destination->klass, hash);
    }
    setStart(addressOf(destination));
    forEachPart(addressOf(destination), sizeOf(destination), noteLive);
  }

  /// If filling free blocks would take the heap past its limit, each emptied block goes back to the system at once.
  void moveWithinBlocks(bool isOverLimit) {
    blocks::forEach([](uintptr_t block, Space) {
      withdrawFreeLines(block);
      blockAt(block).usedLines = 0;
      blockAt(block).liveBytes = 0;
    });
    blocks::forEach([&](uintptr_t block, Space) {
      forEachObjectInBlock(block, [&](Object* object) {
        startsAt(addressOf(object)) &= ~startBit(addressOf(object));
        moveToBlocks(object);
      });
      if (isOverLimit && !blockAt(block).usedLines) discardWholePages(objectAt(block), kBlockSize);
    });
  }

  void moveLarge() {
    for (Object* object : packed_) {
      moveToBlocks(object);
      large::release(object);
    }
    for (Object*& object : large_) {
      Object* destination = takePlan(object);
      if (destination != object) large::move(object, destination);
      object = destination;
    }
    large::relist(large_);
  }

  /// The status words that are not 0, in the order of the passes.
  std::deque<SavedStatus> saved_;
  /// The obstacles that still lie ahead, the nearest last: pinned objects, and the blocks that belong to the other size
  /// of object.
  std::vector<Extent> blockPins_, largePins_;
  /// The large objects that go to blocks, from the lowest, and the others, from the highest.
  std::vector<Object*> packed_, large_;
  /// The end of the destinations in blocks, and of the blocks that have been acquired for them.
  uintptr_t top_ = reservation::bottom(), blocksEnd_ = top_;
};

} // namespace

void compact(Compaction kind) { Compactor().run(kind); }

size_t packingGain() {
  size_t bytes = 0;
  large::forEach([&](Object* object) {
    if (isPackable(object)) bytes += LargeHeader::of(object).bytes - sizeAfterMove(object, *object);
  });
  return bytes;
}

} // namespace jaot::heap
