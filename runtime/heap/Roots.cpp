#include "runtime/heap/Roots.h"

#include "runtime/heap/LargeObjects.h"
#include "runtime/heap/SlotList.h"
#include "runtime/model/MetadataOwner.h"

#include <atomic>
#include <set>

namespace jaot {
namespace heap {
namespace {

constinit RootSet* rootSets = nullptr;
constinit Mutex listLock{"root lists"};
/// Every Root that points outside the image is in one of these, and in `recentRoots` if it points to a young object.
[[clang::no_destroy]] constinit SlotList<Ref> recentRoots, oldRoots;
/// The objects that code names, each with the owner of that code.
[[clang::no_destroy]] std::set<std::pair<Object*, MetadataOwner*>> namedByCode;

void update(Ref& slot, RootSet::Visitor visit) {
  if (!isInImage(slot.get())) slot = visit(slot.get());
}

void scanSets(RootSet::Strength strength, bool isFull, RootSet::Visitor visit) {
  ASSERT(threads::isWorldStopped());
  auto visitUnlessInImage = [&](Object* object) { return isInImage(object) ? object : visit(object); };
  RootSet::Visitor visitor = visitUnlessInImage;
  visitor.ignoresOld = !isFull;
  for (RootSet* set = rootSets; set; set = set->next)
    if (set->strength == strength) set->scan(visitor);
}

void updateList(const SlotList<Ref>& list, RootSet::Visitor visit, OwnerTracer* owners) {
  for (Ref* slot : list.slots)
    if (!owners || !owners->defer(slot)) update(*slot, visit);
}

void updateThreadsAndSets(bool isFull, RootSet::Visitor visit) {
  threads::forEach([&](Thread& thread) {
    for (Ref* root : {&thread.pendingException, &thread.javaThread, &thread.currentThread, &thread.scopedValueCache})
      update(*root, visit);
  });
  scanSets(RootSet::Strength::Strong, isFull, visit);
}

/// The object that holds this address, or null.
Object* objectHolding(uintptr_t address, bool isFull) {
  if (address - kHeapBase >= kHeapEnd - kHeapBase) return nullptr;
  Space space = spaceAt(address);
  if (space == Space::None || (space == Space::Old && !isFull)) return nullptr;
  if (hasEden(space)) blocks::findStartsUpTo(address);
  Object* object = space == Space::Large ? large::find(address) : blocks::lastStartUpTo(address);
  return object && address - addressOf(object) < baseSize(object) ? object : nullptr;
}

/// Finds the objects that a stack's contents may refer to.
struct StackScanner final : StackVisitor {
  StackScanner(bool isFull, FunctionRef<void(Object*)> visit) : isFull(isFull), visit(visit) {}

  bool isFull;
  FunctionRef<void(Object*)> visit;
  uint32_t lastCell = 0;

  void consider(uintptr_t address) const {
    if (address - kHeapBase >= kHeapEnd - kHeapBase) return;
    Object* object = objectHolding(address, isFull);
    if (object) visit(object);
    if (object && addressOf(object) != address) return;
    // Only loops over arrays form pointers past the end. Otherwise every object would keep its neighbour alive.
    Object* before = objectHolding(address - 1, isFull);
    if (before && before->klass->isArray()) visit(before);
  }

  void visitCell(uint32_t bits) override {
    // The frames of a recursion often hold the same value.
    if (std::exchange(lastCell, bits) == bits) return;
    Object* object = std::bit_cast<Ref>(bits).get();
    if (object && objectHolding(addressOf(object), isFull) == object) visit(object);
  }

  void visitWords(std::span<const uint64_t> words) override {
    for (uint64_t word : words) {
      consider(word);
      // Code widens a reference before it adds an offset, so half of a longer value never points inside an object.
      // Such halves must name a start, or those of native addresses would pin large arrays. See also Placement.h.
      if (word <= UINT32_MAX) {
        consider(word << referenceShift);
      } else {
        visitCell(word);
        visitCell(word >> 32);
      }
    }
  }
};

} // namespace

StackSet::StackSet(void (*scan)(bool, Visitor), void (*settle)(bool, Settler))
    : scan(scan), settle(settle), next(std::exchange(first, this)) {}

void forEachStack(bool withSettled, StackSet::Visitor visit) {
  threads::forEach([&](Thread& thread) { visit({thread.stackTop, thread.stackBase, thread.topFrame}); });
  for (const StackSet* set = StackSet::first; set; set = set->next) set->scan(withSettled, visit);
}

void pinForCode(Object* object, MetadataOwner* owner) {
  if (isInImage(object)) return;
  ASSERT(threads::isRunning());
  std::unique_lock guard(listLock);
  if (!namedByCode.emplace(object, owner).second) return;
  guard.unlock();
  owner->arena.make<Root>()->set(object);
}

bool roots::codeNamesObjects() { return !namedByCode.empty(); }

void roots::forEachPinned(bool isFull, FunctionRef<void(Object*)> visit, const OwnerTracer* owners) {
  StackScanner scanner(isFull, visit);
  forEachStack(/*withSettled=*/false, [&](const StoppedStack& stack) { scanStack(stack, scanner); });
  scanSets(RootSet::Strength::Pinning, isFull, [&](Object* object) {
    scanner.visitCell(Ref(object).bits);
    return object;
  });
  for (auto [object, owner] : namedByCode)
    if (isYoung(object) && !(owners && owners->isSpent(owner))) visit(object);
}

void roots::forEachPinnedBy(const StoppedStack& stack, FunctionRef<void(Object*)> visit) {
  StackScanner scanner(/*isFull=*/true, visit);
  scanStack(stack, scanner);
}

void roots::forEachNamedByCode(FunctionRef<void(Object*)> visit) {
  ASSERT(threads::isWorldStopped());
  for (auto [object, owner] : namedByCode)
    if (!isYoung(object)) visit(object);
}

void roots::forEachConstantOfCode(FunctionRef<void(Object*)> visit) {
  for (auto [object, owner] : namedByCode) visit(object);
}

void roots::updateStrong(bool isFull, RootSet::Visitor visit, OwnerTracer* owners) {
  if (isFull) {
    recentRoots.slots.insert(recentRoots.slots.end(), oldRoots.slots.begin(), oldRoots.slots.end());
    oldRoots.slots.clear();
    recentRoots.deduplicate();
  }
  updateList(recentRoots, visit, owners);
  updateThreadsAndSets(isFull, visit);
}

void roots::updateStrongUnordered(RootSet::Visitor visit, OwnerTracer* owners) {
  updateList(recentRoots, visit, owners);
  updateList(oldRoots, visit, owners);
  updateThreadsAndSets(/*isFull=*/true, visit);
}

void roots::forEachUnconditional(FunctionRef<void(Object*)> visit) {
  for (const SlotList<Ref>* list : {&recentRoots, &oldRoots})
    for (Ref* slot : list->slots)
      if (!isInImage(slot->get()) && !Arena::ownerOf(slot)) visit(slot->get());
  scanSets(RootSet::Strength::Strong, /*isFull=*/true, [&](Object* object) { return visit(object), object; });
}

void roots::forgetDead(const OwnerTracer& owners) {
  ASSERT(threads::isWorldStopped());
  for (SlotList<Ref>* list : {&recentRoots, &oldRoots})
    std::erase_if(list->slots, [&](Ref* slot) { return owners.isDead(slot); });
  std::erase_if(namedByCode, [&](auto entry) { return owners.isDead(entry.second); });
}

void roots::updateWeak(bool isFull, RootSet::Visitor visit) { scanSets(RootSet::Strength::Weak, isFull, visit); }

void roots::reclassify() {
  ASSERT(threads::isWorldStopped());
  std::erase_if(recentRoots.slots, [](Ref* slot) {
    if (isYoung(slot->get())) return false;
    if (!isInImage(slot->get())) oldRoots.add(slot);
    return true;
  });
}

} // namespace heap

void Root::set(Object* object) {
  ASSERT(threads::isRunning() || heap::isInImage(object));
  ASSERT(heap::addressOf(this) - kMetadataBase < kMetadataEnd - kMetadataBase);
  Object* former = std::bit_cast<Ref>(std::atomic_ref(ref_.bits).exchange(Ref(object).bits)).get();
  if (heap::isInImage(object) || heap::isYoung(former)) return;
  std::lock_guard guard(heap::listLock);
  heap::recentRoots.add(&ref_);
}

RootSet::RootSet(Strength strength, void (*scan)(Visitor))
    : strength(strength), scan(scan), next(std::exchange(heap::rootSets, this)) {}

} // namespace jaot
