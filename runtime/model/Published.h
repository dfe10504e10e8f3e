// A word of metadata through which one thread hands finished work to others that take no lock.
#pragma once

#include "runtime/memory/Metadata.h"

namespace jaot {

/// Every store is a release and every load an acquire, so a thread that reads a value also sees all that was written
/// before it. It has the layout of T, or of a MetaPtr if T is a pointer; compiled code reads it with `loadPublished`.
template <class T> class Published {
public:
  Published() = default;
  Published(const Published&) = delete;
  Published& operator=(const Published&) = delete;

  T get() const {
    Stored value;
    __atomic_load(&value_, &value, __ATOMIC_ACQUIRE);
    return value;
  }
  operator T() const { return get(); }
  T operator->() const { return get(); }

  Published& operator=(T value) {
    Stored stored = value;
    __atomic_store(&value_, &stored, __ATOMIC_RELEASE);
    return *this;
  }
  /// Stores the value unless another thread has stored one, and returns the one that won.
  T setIfNull(T value) {
    Stored found{}, stored = value;
    bool isFirst = __atomic_compare_exchange(&value_, &found, &stored, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return isFirst ? stored : found;
  }
  void addBits(T bits) { __atomic_or_fetch(&value_, bits, __ATOMIC_RELEASE); }

private:
  using Stored = std::conditional_t<std::is_pointer_v<T>, MetaPtr<std::remove_pointer_t<T>>, T>;
  Stored value_{};
};

} // namespace jaot
