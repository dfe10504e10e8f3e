#include "runtime/heap/LargeObjects.h"

#include "runtime/heap/Reservation.h"
#include "runtime/memory/FreeRanges.h"

namespace jaot::heap {
namespace {

struct State {
  /// Free pages that still hold what they did, and those given back to the system.
  FreeRanges resident, discarded;
  std::vector<Object*> young, oldWithReferences, oldPrimitive;
  /// How many at the start of those two lists have yet to be swept.
  size_t unsweptWithReferences = 0, unsweptPrimitive = 0;
};

/// Never destroyed, since other threads go on allocating while the process exits.
State& state() {
  static State& instance = *new State;
  return instance;
}

uintptr_t lowWater = 0;
size_t totalBytes = 0, totalOldBytes = 0;
uint32_t allocations = 0;
bool mayHaveSpareBlocks = false;

/// For each page in use, the object that has it.
Ref* owners(uintptr_t address) { return reinterpret_cast<Ref*>(table::kLargePages) + address / kPageSize; }

/// Takes free blocks, whose pages are untouched, for large objects.
bool claim(uintptr_t start, uintptr_t end) {
  if (!reservation::commit(start, end)) return false;
  lowWater = std::min(lowWater, start);
  std::fill(&spaceAt(start), &spaceAt(end), Space::Large);
  state().discarded.add(start, end - start);
  mayHaveSpareBlocks = true;
  return true;
}

uintptr_t takeFreshPages(size_t bytes) {
  if (uintptr_t start = state().discarded.take(bytes)) return start;
  size_t growth = alignUp(bytes, kBlockSize);
  return blocks::end() + growth <= lowWater && claim(lowWater - growth, lowWater) ? state().discarded.take(bytes) : 0;
}

/// Takes the highest free blocks that are enough, wherever they lie.
uintptr_t searchForPages(size_t bytes) {
  // The search is slow, so it takes some for later objects too. How much is an estimate.
  constexpr size_t kWorthwhile = 4 * kMiB;
  large::retreat();
  blocks::retreat();
  uintptr_t start = state().discarded.take(bytes);
  forEachBlockRun(reservation::bottom(), Space::None, [&](uintptr_t first, uintptr_t end) {
    if (!start && end - first >= bytes &&
        claim(end - std::min(end - first, std::max(alignUp(bytes, kBlockSize), kWorthwhile)), end))
      start = state().discarded.take(bytes);
  });
  return start;
}

void occupy(Object* object) {
  LargeHeader& header = LargeHeader::of(object);
  std::fill_n(owners(addressOf(&header)), header.bytes / kPageSize, Ref(object));
  totalBytes += header.bytes;
}

void vacate(Object* object, FreeRanges& runs) {
  LargeHeader& header = LargeHeader::of(object);
  std::fill_n(owners(addressOf(&header)), header.bytes / kPageSize, Ref());
  totalBytes -= header.bytes;
  runs.add(addressOf(&header), header.bytes);
  mayHaveSpareBlocks = true;
}

void listAsOld(Object* object) {
  totalOldBytes += LargeHeader::of(object).bytes;
  (object->klass->kind == ClassKind::PrimitiveArray ? state().oldPrimitive : state().oldWithReferences)
      .push_back(object);
}

void freeObject(Object* object) {
  LargeHeader& header = LargeHeader::of(object);
  vacate(object, state().resident);
  poison(addressOf(&header), header.bytes);
}

/// Returns whether the object was dead.
bool sweepObject(Object* object) {
  if (std::exchange(LargeHeader::of(object).isMarked, false)) return false;
  freeObject(object);
  return true;
}

bool awaitsSweep(const Object* object) {
  const LargeHeader& header = LargeHeader::of(object);
  return header.age == LargeHeader::Age::Old && header.cycle < large::endedCycle;
}

bool sweepSomeOf(std::vector<Object*>& list, size_t& unswept) {
  // An estimate, which keeps the allocation lock for some tens of microseconds.
  constexpr size_t kAtOnce = 64;
  for (size_t last = excessOf(unswept, kAtOnce); unswept > last;) {
    Object*& object = list[--unswept];
    if (!awaitsSweep(object)) continue;
    totalOldBytes -= LargeHeader::of(object).bytes;
    freeObject(std::exchange(object, list.back()));
    list.pop_back();
  }
  return unswept > 0;
}

} // namespace

void large::initialize() { lowWater = reservation::top(); }

uintptr_t large::bottom() { return lowWater; }
size_t large::usedBytes() { return totalBytes; }
size_t large::oldBytes() { return totalOldBytes; }

Object* large::allocate(size_t size) {
  ASSERT(mayChangeSpaces());
  size_t bytes = footprint(size);
  uintptr_t start = state().resident.take(bytes);
  bool isRecycled = start != 0;
  if (!isRecycled) {
    // No resident range is long enough, so as many resident bytes go back to the system as are about to be touched.
    trim(excessOf(state().resident.total(), bytes));
    start = takeFreshPages(bytes);
  }
  if (!start) start = searchForPages(bytes);
  if (!start) return nullptr;
  Object* object = (new (objectAt(start)) LargeHeader{bytes, ++allocations, {}, false, isRecycled})->object();
  occupy(object);
  state().young.push_back(object);
  return object;
}

void large::zero(Object* object, size_t size) {
  if (LargeHeader::of(object).isRecycled) std::memset(static_cast<void*>(object), 0, size);
}

Object* large::find(uintptr_t address) {
  Object* object = owners(address)->get();
  return object && !awaitsSweep(object) ? object : nullptr;
}

void large::forEach(FunctionRef<void(Object*)> visit) {
  ASSERT(threads::isWorldStopped());
  for (auto* list : {&state().young, &state().oldWithReferences, &state().oldPrimitive})
    for (Object* object : *list)
      if (!awaitsSweep(object)) visit(object);
}

std::span<Object* const> large::oldWithReferences() { return state().oldWithReferences; }

void large::endCycle() {
  ASSERT(threads::isWorldStopped());
  endedCycle = startedCycle;
  state().unsweptWithReferences = state().oldWithReferences.size();
  state().unsweptPrimitive = state().oldPrimitive.size();
}

bool large::sweepSome() {
  ASSERT(mayChangeSpaces());
  State& all = state();
  return sweepSomeOf(all.oldWithReferences, all.unsweptWithReferences) ||
         sweepSomeOf(all.oldPrimitive, all.unsweptPrimitive);
}

void large::sweep(bool isFull) {
  ASSERT(threads::isWorldStopped());
  State& all = state();
  if (isFull) {
    totalOldBytes = 0;
    for (auto* list : {&all.oldWithReferences, &all.oldPrimitive}) {
      std::erase_if(*list, sweepObject);
      for (Object* object : *list) totalOldBytes += LargeHeader::of(object).bytes;
    }
  }
  std::erase_if(all.young, [&](Object* object) {
    if (sweepObject(object)) return true;
    if (isYoung(object)) return false;
    listAsOld(object);
    return true;
  });
}

void large::trim(size_t keptBytes, size_t mostBytes) {
  ASSERT(mayChangeSpaces());
  FreeRanges& resident = state().resident;
  keptBytes = std::max(keptBytes, excessOf(resident.total(), mostBytes));
  while (resident.total() > keptBytes) {
    size_t bytes = std::min(resident.smallest(), alignUp(resident.total() - keptBytes, kPageSize));
    uintptr_t start = resident.take(bytes);
    discardWholePages(objectAt(start), bytes);
    state().discarded.add(start, bytes);
  }
}

bool large::retreat() {
  ASSERT(mayChangeSpaces());
  if (!std::exchange(mayHaveSpareBlocks, false)) return false;
  trim(0);
  for (auto [size, start] : state().discarded.atLeast(kBlockSize)) {
    uintptr_t first = alignUp(start, kBlockSize), end = blockStart(start + size);
    if (first == end) continue;
    state().discarded.remove(first, end - first);
    blocks::adopt(first, end);
  }
  while (lowWater < reservation::top() && spaceAt(lowWater) != Space::Large) lowWater += kBlockSize;
  reservation::uncommitFreeBlocks();
  return true;
}

void large::claimFreeBlocks() {
  ASSERT(threads::isWorldStopped());
  blocks::trim(0);
  forEachBlockRun(lowWater, Space::None, [](uintptr_t start, uintptr_t end) { claim(start, end); });
}

void large::release(Object* object) {
  ASSERT(threads::isWorldStopped());
  vacate(object, state().discarded);
  discardWholePages(&LargeHeader::of(object), LargeHeader::of(object).bytes);
}

void large::move(Object* object, Object* destination) {
  ASSERT(threads::isWorldStopped() && destination > object);
  uintptr_t from = addressOf(&LargeHeader::of(object)), to = addressOf(&LargeHeader::of(destination));
  size_t bytes = LargeHeader::of(object).bytes;
  vacate(object, state().discarded);
  state().discarded.remove(to, bytes);
  // In pieces, so that a huge array is never in memory twice.
  while (bytes) {
    size_t piece = std::min(bytes, kMiB);
    bytes -= piece;
    std::memmove(static_cast<void*>(objectAt(to + bytes)), objectAt(from + bytes), piece);
    if (from + bytes < to) discardWholePages(objectAt(from + bytes), std::min(piece, to - (from + bytes)));
  }
  occupy(destination);
}

void large::relist(std::span<Object* const> objects) {
  ASSERT(threads::isWorldStopped());
  state().oldPrimitive.clear();
  state().oldWithReferences.clear();
  totalOldBytes = 0;
  std::ranges::for_each(objects, listAsOld);
}

} // namespace jaot::heap
