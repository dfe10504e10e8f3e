#include "runtime/heap/LargeObjects.h"

#include "runtime/heap/Reservation.h"

#include <map>
#include <set>

namespace jaot::heap {
namespace {

/// Runs of free pages, joined to their neighbours and found by best fit.
class FreeRuns {
public:
  void add(uintptr_t start, size_t size) {
    bytes_ += size;
    auto next = byAddress_.lower_bound(start);
    if (next != byAddress_.end() && next->first == start + size) {
      size += next->second;
      next = erase(next);
    }
    if (next != byAddress_.begin() && std::prev(next)->first + std::prev(next)->second == start) {
      start = std::prev(next)->first;
      size += std::prev(next)->second;
      erase(std::prev(next));
    }
    byAddress_.emplace(start, size);
    bySize_.emplace(size, start);
  }

  /// 0 if no run is long enough.
  uintptr_t take(size_t size) {
    auto fit = bySize_.lower_bound({size, 0});
    if (fit == bySize_.end()) return 0;
    uintptr_t start = fit->second + fit->first - size;
    remove(start, size);
    return start;
  }

  /// These pages must be free.
  void remove(uintptr_t start, size_t size) {
    auto run = std::prev(byAddress_.upper_bound(start));
    auto [runStart, runSize] = *run;
    erase(run);
    bytes_ -= runSize;
    if (runStart < start) add(runStart, start - runStart);
    if (size_t rest = runStart + runSize - (start + size)) add(start + size, rest);
  }

  /// Removes the blocks that lie wholly in a run, and tells of each row of them.
  void takeWholeBlocks(FunctionRef<void(uintptr_t start, uintptr_t end)> visit) {
    for (auto [size, start] : std::vector(bySize_.lower_bound({kBlockSize, 0}), bySize_.end())) {
      uintptr_t first = alignUp(start, kBlockSize), end = blockStart(start + size);
      if (first == end) continue;
      remove(first, end - first);
      visit(first, end);
    }
  }

  size_t bytes() const { return bytes_; }
  size_t shortest() const { return bySize_.begin()->first; }

private:
  using Runs = std::map<uintptr_t, size_t>;
  Runs::iterator erase(Runs::iterator run) {
    bySize_.erase({run->second, run->first});
    return byAddress_.erase(run);
  }

  Runs byAddress_;
  std::set<std::pair<size_t, uintptr_t>> bySize_;
  size_t bytes_ = 0;
};

struct State {
  /// Free pages that still hold what they did, and those given back to the system.
  FreeRuns resident, discarded;
  std::vector<Object*> young, oldWithReferences, oldPrimitive;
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

/// The blocks are free, and their pages untouched.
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
  // The search is slow, so it takes some for later objects too.
  constexpr size_t kWorthwhile = 4 * kMiB;
  large::retreat();
  blocks::retreat();
  uintptr_t start = state().discarded.take(bytes);
  forEachRow(kHeapBase, Space::None, [&](uintptr_t first, uintptr_t end) {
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

void vacate(Object* object, FreeRuns& runs) {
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

/// Returns whether the object was dead.
bool sweepObject(Object* object) {
  LargeHeader& header = LargeHeader::of(object);
  if (std::exchange(header.isMarked, false)) return false;
  vacate(object, state().resident);
  poison(addressOf(&header), header.bytes);
  return true;
}

} // namespace

void large::initialize() { lowWater = reservation::top(); }

uintptr_t large::bottom() { return lowWater; }
size_t large::usedBytes() { return totalBytes; }
size_t large::oldBytes() { return totalOldBytes; }

Object* large::allocate(size_t size) {
  size_t bytes = footprint(size);
  uintptr_t start = state().resident.take(bytes);
  bool isRecycled = start != 0;
  if (!isRecycled) {
    // The pages at hand are of no use, so they pay for the new ones.
    trim(state().resident.bytes() - std::min(state().resident.bytes(), bytes));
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

Object* large::find(uintptr_t address) { return owners(address)->get(); }

void large::forEach(FunctionRef<void(Object*)> visit) {
  for (auto* list : {&state().young, &state().oldWithReferences, &state().oldPrimitive})
    for (Object* object : *list) visit(object);
}

void large::forEachOldWithReferences(FunctionRef<void(Object*)> visit) {
  for (Object* object : state().oldWithReferences) visit(object);
}

void large::sweep(bool isFull) {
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

void large::trim(size_t keptBytes) {
  FreeRuns& resident = state().resident;
  while (resident.bytes() > keptBytes) {
    size_t bytes = std::min(resident.shortest(), alignUp(resident.bytes() - keptBytes, kPageSize));
    uintptr_t start = resident.take(bytes);
    discardWholePages(objectAt(start), bytes);
    state().discarded.add(start, bytes);
  }
}

bool large::retreat() {
  if (!std::exchange(mayHaveSpareBlocks, false)) return false;
  trim(0);
  state().discarded.takeWholeBlocks([](uintptr_t start, uintptr_t end) { blocks::adopt(start, end); });
  while (lowWater < reservation::top() && spaceAt(lowWater) != Space::Large) lowWater += kBlockSize;
  reservation::uncommitFreeBlocks();
  return true;
}

void large::claimFreeBlocks() {
  blocks::trim(0);
  forEachRow(lowWater, Space::None, [](uintptr_t start, uintptr_t end) { claim(start, end); });
}

void large::release(Object* object) {
  vacate(object, state().discarded);
  discardWholePages(&LargeHeader::of(object), LargeHeader::of(object).bytes);
}

void large::move(Object* object, Object* destination) {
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
  state().oldPrimitive.clear();
  state().oldWithReferences.clear();
  totalOldBytes = 0;
  std::ranges::for_each(objects, listAsOld);
}

} // namespace jaot::heap
