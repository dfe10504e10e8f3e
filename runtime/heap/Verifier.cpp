// The heap checker, for -XX:+VerifyHeap.
#include "runtime/heap/Collector.h"
#include "runtime/heap/Image.h"
#include "runtime/heap/Marker.h"
#include "runtime/heap/Roots.h"
#include "runtime/heap/Walk.h"

#include <charconv>
#include <unordered_set>

namespace jaot::heap {
namespace {

std::string hex(const void* pointer) {
  char digits[16];
  return concat("0x", std::string_view(digits, std::to_chars(digits, std::end(digits), addressOf(pointer), 16).ptr));
}

std::string describe(Object* object) { return concat("the ", object->klass->name, " ", hex(object)); }

class Verifier {
public:
  explicit Verifier(std::string_view when) : when_(when) {}

  void run() {
    findObjects();
    forEachObject([&](Object* object) { checkSlots(object); });
    auto checkRoot = [&](Object* object) {
      if (!isObject(object)) fail(concat("a root points to ", hex(object), ", which is no object"));
      return object;
    };
    roots::updateStrong(true, checkRoot);
    roots::updateWeak(true, checkRoot);
    roots::reclassify();
  }

private:
  [[noreturn]] void fail(const std::string& fault) const { fatal(concat("the heap is corrupt ", when_, ": ", fault)); }

  /// Checks every header, and learns where objects start.
  void findObjects() {
    imageStarts_.resize((imageTop_ - kImageHeapBase) / kWordSize);
    forEachImageObject([&](Object* object) {
      checkHeader(object, imageTop_);
      imageStarts_[(addressOf(object) - kImageHeapBase) / kWordSize] = true;
    });
    uintptr_t previousEnd = kHeapBase;
    blocks::forEach([&](uintptr_t block, Space space) {
      if (hasEden(space)) parseEden(block);
      uintptr_t limit = block + kBlockSize;
      while (hasOldLines(space) && hasOldLines(spaceAt(limit)) && limit - block <= kLargestPackedObject)
        limit += kBlockSize;
      forEachObjectInBlock(block, [&](Object* object) {
        checkHeader(object, limit);
        if (addressOf(object) < previousEnd) fail(concat(hex(object), " overlaps the object before it"));
        forEachPart(addressOf(object), sizeOf(object), [&](uintptr_t part, uint64_t lines, size_t) {
          if (lines & blockAt(part).freeLines) fail(concat(hex(object), " lies in a free line"));
        });
        previousEnd = addressOf(object) + sizeOf(object);
      });
    });
    large::forEach([&](Object* object) {
      checkHeader(object, addressOf(&LargeHeader::of(object)) + LargeHeader::of(object).bytes);
    });
  }

  void parseEden(uintptr_t block) const {
    forEachEdenRange(block, [&](uintptr_t at, uintptr_t end) {
      while (at < end) {
        bool isGap = *objectAt(at)->at<uint64_t>(0) == 0;
        if (!isGap) checkHeader(objectAt(at), end);
        at += isGap ? kWordSize : sizeOf(objectAt(at));
      }
    });
    blocks::findStarts(block);
  }

  void checkHeader(Object* object, uintptr_t limit) const {
    const Class* klass = object->klass;
    if (addressOf(klass) - kMetadataBase >= metadataSize_ || addressOf(klass) % alignof(Class) ||
        klass->kind >= ClassKind::Primitive || baseSize(object) < sizeof(Object))
      fail(concat(hex(object), " has the class word ", hex(klass)));
    if (sizeOf(object) > limit - addressOf(object)) fail(concat(describe(object), " runs past the end of its space"));
    uint32_t bits = object->status & status::kHeapMask;
    if (bits & status::kPinned || bits == status::kHashStored)
      fail(concat(describe(object), " has the status word ", object->status));
  }

  bool isObject(Object* object) const {
    uintptr_t address = addressOf(object);
    if (address >= kImageHeapBase && address < imageTop_) return imageStarts_[(address - kImageHeapBase) / kWordSize];
    if (address >= kHeapEnd || spaceAt(address) == Space::None) return false;
    return spaceAt(address) == Space::Large ? large::find(address) == object : isStart(address);
  }

  void checkSlots(Object* object) const {
    forEachSlot(object, [&](Ref* slot) {
      Object* target = slot->get();
      if (!target) return;
      auto where = [&] { return concat(describe(object), " at offset ", addressOf(slot) - addressOf(object)); };
      if (!isObject(target)) fail(concat(where(), " points to ", hex(target), ", which is no object"));
      uint8_t card = *cardOf(addressOf(slot));
      bool isRemembered = isYoung(target) ? isYoung(object) || card == kDirtyCard
                                          : !isInImage(object) || isInImage(target) || card != 0;
      if (!isRemembered) fail(concat(where(), " points to ", describe(target), " from a clean card"));
    });
  }

  std::string_view when_;
  uintptr_t imageTop_ = savedHeap->imageTop;
  size_t metadataSize_ = metadata::used().size();
  std::vector<bool> imageStarts_;
};

} // namespace

void verifyMarking() {
  ASSERT(threads::isWorldStopped());
  std::unordered_set<Object*> seen;
  std::vector<Object*> pending;
  Object* holder = nullptr;
  auto reach = [&](Object* object) {
    if (isInImage(object) || !seen.insert(object).second) return object;
    if (isOld(object) && !isReached(object))
      fatal(concat("concurrent marking has missed ", describe(object), ", which ", holder ? describe(holder) : "a root",
                   " points to"));
    pending.push_back(object);
    return object;
  };
  roots::forEachPinned(/*isFull=*/true, [&](Object* object) { reach(object); });
  roots::updateStrongUnordered(reach);
  roots::updateWeak(/*isFull=*/true, reach);
  forEachImageObject([&](Object* object) { pending.push_back(object); });
  while (!pending.empty()) {
    holder = pending.back();
    pending.pop_back();
    forEachSlot(holder, [&](Ref* slot) { reach(slot->get()); });
  }
}

void verifyHeap(std::string_view when) {
  ASSERT(threads::isWorldStopped());
  Verifier(when).run();
}

} // namespace jaot::heap
