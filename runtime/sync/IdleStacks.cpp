#include "runtime/sync/IdleStacks.h"

#include "runtime/frames/FrameOwners.h"
#include "runtime/heap/CollectorHooks.h"
#include "runtime/model/Upcalls.h"
#include "runtime/sync/FiberPool.h"

#include <algorithm>
#include <array>

namespace jaot::fibers::idleStacks {
namespace {

using StackVisit = heap::StackSet::Visitor;

constinit KnownField<Array*> objectsField{chunkClass, "vmObjects"};
constinit std::atomic<Class*> objectArrayClass = nullptr;

constinit Mutex recentLock{"recent fibers"};
/// Has every parked fiber that is not settled.
[[clang::no_destroy]] constinit std::vector<Fiber*> recent;

/// Kept apart from the fibers, so that a search through a million of them is short.
struct Settled {
  /// Null unless the fiber is settled. It does not move meanwhile.
  Ref chunk;
  /// Whether it lives even if nothing reaches it.
  bool isKept = false;
};

/// By the fibers' numbers. Slabs are made in pauses, and never freed.
constinit std::array<Settled, kFibersPerSlab>* settledSlabs[kMostFibers / kFibersPerSlab] = {};
size_t slabCount = 0;

Settled* settledOf(const Fiber& fiber) {
  auto* slab = settledSlabs[fiber.number / kFibersPerSlab];
  return slab ? &(*slab)[fiber.number % kFibersPerSlab] : nullptr;
}

template <class Visit> void forEachSettled(const Visit& visit) {
  for (uint32_t slab = 0; slab < slabCount; ++slab)
    for (uint32_t i = 0; i < kFibersPerSlab; ++i)
      if (Settled& settled = (*settledSlabs[slab])[i]; settled.chunk.bits) visit(settled, slab * kFibersPerSlab + i);
}

bool isParked(const Fiber& fiber) { return fiber.state == Fiber::State::Parked || fiber.state == Fiber::State::Packed; }

void visitPinned(const FiberStack& fiber, StackVisit visit) { visit({&fiber.pinned, &fiber.pinned + 1, nullptr}); }

void visitParked(Fiber& fiber, bool mayChange, StackVisit visit) {
  visitPinned(fiber, visit);
  withIdleStack(fiber, mayChange, visit);
}

/// Visits the stacks of parked fibers, and those that running ones were entered from. Whoever asks for all may change
/// them.
void forEachIdleStack(bool withSettled, StackVisit visit) {
  threads::forEach([&](Thread& thread) {
    for (const FiberStack* fiber = thread.fiber; fiber; fiber = fiber->other.fiber) {
      visitPinned(*fiber, visit);
      visit({fiber->other.pointer, fiber->other.base, fiber->other.topFrame});
    }
  });
  for (Fiber* fiber : recent)
    if (isParked(*fiber)) visitParked(*fiber, withSettled, visit);
  if (withSettled) forEachSettled([&](Settled&, uint32_t number) { visitParked(withNumber(number), true, visit); });
}

/// Holds the owners of a stack's methods and code, in place of its frames.
struct OwnerHolder final : FrameOwnerVisitor {
  explicit OwnerHolder(Fiber& fiber) : fiber(fiber) {}
  void visitExitedCode(const CompiledCode* code) override { visitCode(code); }
  void visitOwner(MetadataOwner* owner) override {
    if (owner && owner->isCollectable && !std::ranges::count(fiber.owners, owner, &OwnerHold::get))
      fiber.owners.emplace_front(owner);
  }

  Fiber& fiber;
};

/// A monitor's queue may point to the fiber, and no other fiber may have its number while it owns a lock.
bool mayUseMonitors(const Fiber& fiber, Array* objects) {
  return std::ranges::any_of(objects->elements<Ref>(), [&](Ref object) {
    uint32_t bits = object.get()->status;
    return (bits & status::kInflated) || bits >> status::kOwnerShift == fiber.other.lockId >> status::kOwnerShift;
  });
}

bool trySettling(Fiber& fiber, heap::StackSet::Settler settler) {
  auto stacks = [&](StackVisit visit) {
    visitParked(fiber, /*mayChange=*/false, [&](const StoppedStack& stack) {
      visit(stack);
      OwnerHolder holder(fiber);
      if (Arena::ownedBytes()) scanStack(stack, holder);
    });
  };
  Array* objects = settler(stacks, objectArrayClass);
  if (!objects) return fiber.owners.clear(), false;
  objectsField.set(fiber.pinned.chunk, objects);
  while (!settledOf(fiber)) settledSlabs[slabCount++] = new std::array<Settled, kFibersPerSlab>;
  *settledOf(fiber) = {fiber.pinned.chunk, mayUseMonitors(fiber, objects)};
  return true;
}

void settleRecent(bool isFull, heap::StackSet::Settler settler) {
  std::erase_if(recent, [&](Fiber* fiber) {
    fiber->youngScans -= isFull ? fiber->youngScans : fiber->youngScans > 0;
    fiber->isRecent = isParked(*fiber) && (fiber->youngScans > 0 || !trySettling(*fiber, settler));
    return !fiber->isRecent;
  });
}

void visitKept(RootSet::Visitor visit) {
  if (visit.ignoresOld) return;
  forEachSettled([&](Settled& settled, uint32_t) {
    if (settled.isKept) visit(settled.chunk.get());
  });
}

void endUnreached(RootSet::Visitor visit) {
  if (visit.ignoresOld) return;
  forEachSettled([&](Settled& settled, uint32_t number) {
    if (visit(settled.chunk.get())) return;
    Fiber& fiber = withNumber(number);
    unsettle(fiber);
    noteEnded(fiber);
  });
}

const heap::StackSet stacks{forEachIdleStack, settleRecent};
const RootSet kept{RootSet::Strength::Strong, visitKept}, collectable{RootSet::Strength::Weak, endUnreached};

} // namespace

Result<> prepare() {
  objectsField.field();
  if (!objectArrayClass) objectArrayClass = TRY(arrayClassOf(known::object));
  return {};
}

void add(Fiber& fiber) {
  // What is pinned in Eden is still young after one collection.
  constexpr uint8_t kCollectionsToPromote = 2;
  fiber.youngScans = kCollectionsToPromote;
  if (std::exchange(fiber.isRecent, true)) return;
  std::lock_guard guard(recentLock);
  recent.push_back(&fiber);
}

void unsettle(Fiber& fiber) {
  Settled* settled = settledOf(fiber);
  if (!settled || !std::exchange(*settled, {}).chunk.bits) return;
  heap::unsettle(objectsField.get(fiber.pinned.chunk));
  objectsField.set(fiber.pinned.chunk, nullptr);
  fiber.owners.clear();
}

} // namespace jaot::fibers::idleStacks
