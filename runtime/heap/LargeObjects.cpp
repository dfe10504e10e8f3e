#include "runtime/heap/LargeObjects.h"

#include "runtime/vm/Options.h"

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
    auto [runSize, start] = *fit;
    erase(byAddress_.find(start));
    bytes_ -= runSize;
    if (runSize > size) add(start, runSize - size);
    return start + runSize - size;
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

/// For each page in use, the object that has it.
Ref* owners(uintptr_t address) { return reinterpret_cast<Ref*>(table::kLargePages) + address / kPageSize; }

uintptr_t takeFreshPages(size_t bytes) {
  if (uintptr_t start = state().discarded.take(bytes)) return start;
  size_t growth = alignUp(bytes, kBlockSize);
  if (growth > lowWater - blocks::end()) return 0;
  lowWater -= growth;
  std::fill_n(&spaceAt(lowWater), growth / kBlockSize, Space::Large);
  state().discarded.add(lowWater, growth);
  return state().discarded.take(bytes);
}

/// Returns whether the object was dead.
bool sweepObject(Object* object) {
  LargeHeader& header = LargeHeader::of(object);
  if (std::exchange(header.isMarked, false)) return false;
  uintptr_t start = addressOf(&header);
  size_t bytes = header.bytes;
  totalBytes -= bytes;
  std::fill_n(owners(start), bytes / kPageSize, Ref());
  poison(start, bytes);
  state().resident.add(start, bytes);
  return true;
}

} // namespace

void large::initialize() {
  // Negative integers on a stack look like references to the very top, so only the largest heaps use it.
  constexpr uintptr_t kUsualTop = uintptr_t{0xe900'0000} << kReferenceShift;
  lowWater = vmOptions.maxHeapBytes > kUsualTop - kHeapBase ? kHeapEnd - kBlockSize : kUsualTop;
}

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
  if (!start) {
    trim(0);
    start = takeFreshPages(bytes);
    if (!start) return nullptr;
  }
  Object* object = (new (objectAt(start)) LargeHeader{bytes, ++allocations, {}, false, isRecycled})->object();
  std::fill_n(owners(start), bytes / kPageSize, Ref(object));
  totalBytes += bytes;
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
    totalOldBytes += LargeHeader::of(object).bytes;
    (object->klass->kind == ClassKind::PrimitiveArray ? all.oldPrimitive : all.oldWithReferences).push_back(object);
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

} // namespace jaot::heap
