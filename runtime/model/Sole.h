#pragma once

#include "runtime/memory/Metadata.h"

#include <atomic>

namespace jaot {

/// Summarises a growing set of classes or methods in one word: it is empty, has one member, or has many.
/// Compiled code may assume that the word stays as it is: see code/Dependencies.h.
template <class T> class Sole {
public:
  static constexpr uint32_t kEmpty = 0, kMany = 1;

  /// Null if there is no member or more than one.
  static T* memberOf(uint32_t summary) { return summary > kMany ? reinterpret_cast<T*>(uintptr_t{summary}) : nullptr; }
  T* get() const { return memberOf(summary()); }
  bool hasMany() const { return summary() == kMany; }

  uint32_t summary() const { return __atomic_load_n(&word, __ATOMIC_ACQUIRE); }
  uint32_t summaryWith(const T* member) const {
    return summary() == kEmpty || get() == member ? static_cast<uint32_t>(reinterpret_cast<uintptr_t>(member)) : kMany;
  }

  uint32_t word = kEmpty;
};

} // namespace jaot
