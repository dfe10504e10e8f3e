#pragma once

#include <array>
#include <cstddef>
#include <utility>

namespace jaot::heap {

/// A prefetch queue: it holds work back for a few steps, so that the memory prefetched for it has time to arrive. T{}
/// stands for no work.
template <class T, size_t Length> class DelayLine {
public:
  /// Returns what was put in `Length` steps ago.
  T exchange(T item) {
    count_ += item != T{};
    item = std::exchange(items_[position_++ % Length], item);
    count_ -= item != T{};
    return item;
  }
  bool isEmpty() const { return count_ == 0; }

private:
  std::array<T, Length> items_{};
  size_t position_ = 0, count_ = 0;
};

} // namespace jaot::heap
