// References from outside the heap. The collector defines the functions.
#pragma once

#include "runtime/model/Object.h"

namespace jaot {

/// A reference held in the metadata space. It is a strong root from its first `set`, and must not move, be copied
/// or be freed.
class Root {
public:
  Root() = default;
  Root(const Root&) = delete;
  Root& operator=(const Root&) = delete;

  template <class T = Object> T* get() const { return static_cast<T*>(ref_.load()); }
  /// A thread that gets the object also sees what was written before this. Never a safepoint.
  void set(Object* object);

private:
  Ref ref_;
};

/// References kept outside the heap, the stacks and metadata. Make one a global; it registers itself.
/// The collector calls `scan` with the world stopped. The visitor returns the object's address after the
/// collection or, to a weak set, null if it died.
class RootSet {
public:
  /// Pinning is strong, and also keeps the object at its address.
  enum class Strength : uint8_t { Strong, Weak, Pinning };
  struct Visitor : FunctionRef<Object*(Object*)> {
    using FunctionRef::FunctionRef;
    /// Whether the set may leave out its old objects.
    bool ignoresOld = false;
  };
  RootSet(Strength strength, void (*scan)(Visitor));

  Strength strength;
  void (*scan)(Visitor);
  RootSet* next;
};

} // namespace jaot
