// Free address ranges that merge with their neighbours, so that what small blocks leave can serve large ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

namespace jaot {

class FreeRanges {
public:
  void add(uintptr_t start, size_t size);
  /// Cuts from the end of the smallest range that fits. 0 if none does.
  uintptr_t take(size_t size);
  /// These addresses must be free.
  void remove(uintptr_t start, size_t size);
  /// The size and the start of each such range.
  std::vector<std::pair<size_t, uintptr_t>> atLeast(size_t size) const;

  size_t total() const { return total_; }
  size_t smallest() const { return bySize_.empty() ? 0 : bySize_.begin()->first; }
  size_t largest() const { return bySize_.empty() ? 0 : bySize_.rbegin()->first; }

private:
  using Sizes = std::map<uintptr_t, size_t>;
  size_t erase(Sizes::iterator range);

  Sizes byStart_;
  std::set<std::pair<size_t, uintptr_t>> bySize_;
  size_t total_ = 0;
};

} // namespace jaot
