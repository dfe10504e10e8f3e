#include "runtime/memory/FreeRanges.h"

#include "runtime/memory/Layout.h"

namespace jaot {

size_t FreeRanges::remove(Sizes::iterator range) {
  auto [start, size] = *range;
  byStart_.erase(range);
  bySize_.erase({size, start});
  total_ -= size;
  return size;
}

void FreeRanges::add(uintptr_t start, size_t size) {
  if (auto after = byStart_.find(start + size); after != byStart_.end()) size += remove(after);
  if (auto before = byStart_.lower_bound(start); before != byStart_.begin()) {
    --before;
    if (before->first + before->second == start) {
      start = before->first;
      size += remove(before);
    }
  }
  byStart_.emplace(start, size);
  bySize_.emplace(size, start);
  total_ += size;
}

uintptr_t FreeRanges::take(size_t size) {
  auto best = bySize_.lower_bound({size, 0});
  if (best == bySize_.end()) return 0;
  uintptr_t start = best->second;
  if (size_t rest = remove(byStart_.find(start)) - size) add(start + size, rest);
  return start;
}

void FreeRanges::discardPages(size_t leastSize) const {
  for (auto range = bySize_.lower_bound({leastSize, 0}); range != bySize_.end(); ++range)
    discardWholePages(reinterpret_cast<const void*>(range->second), range->first);
}

} // namespace jaot
