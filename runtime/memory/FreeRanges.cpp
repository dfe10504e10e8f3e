#include "runtime/memory/FreeRanges.h"

namespace jaot {

size_t FreeRanges::erase(Sizes::iterator range) {
  auto [start, size] = *range;
  byStart_.erase(range);
  bySize_.erase({size, start});
  total_ -= size;
  return size;
}

void FreeRanges::add(uintptr_t start, size_t size) {
  if (auto after = byStart_.find(start + size); after != byStart_.end()) size += erase(after);
  if (auto before = byStart_.lower_bound(start); before != byStart_.begin()) {
    --before;
    if (before->first + before->second == start) {
      start = before->first;
      size += erase(before);
    }
  }
  byStart_.emplace(start, size);
  bySize_.emplace(size, start);
  total_ += size;
}

uintptr_t FreeRanges::take(size_t size) {
  auto best = bySize_.lower_bound({size, 0});
  if (best == bySize_.end()) return 0;
  uintptr_t start = best->second + best->first - size;
  remove(start, size);
  return start;
}

void FreeRanges::remove(uintptr_t start, size_t size) {
  auto range = std::prev(byStart_.upper_bound(start));
  uintptr_t first = range->first, end = first + erase(range);
  if (first < start) add(first, start - first);
  if (start + size < end) add(start + size, end - (start + size));
}

std::vector<std::pair<size_t, uintptr_t>> FreeRanges::atLeast(size_t size) const {
  return {bySize_.lower_bound({size, 0}), bySize_.end()};
}

} // namespace jaot
