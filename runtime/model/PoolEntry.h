// An entry of the run-time constant pool.
#pragma once

#include "runtime/model/Root.h"

namespace jaot {

/// How an instruction uses a constant-pool entry. One entry can serve several uses, each with its own checks.
enum class Use : uint8_t {
  Constant,
  New,
  GetField,
  PutField,
  PutFinalField,
  GetStatic,
  PutStatic,
  InvokeVirtual,
  InvokeSpecial,
  InvokeStatic,
  InvokeInterface,
};

struct PoolEntry {
  union {
    /// The Class, Field or Method; the CallSite of a signature-polymorphic method; null until resolved.
    MetaPtr<void> target{};
    /// Any other constant, a dynamic one boxed.
    Root object;
  };
  /// A bit for each Use that has been executed and needs no more checks, initialisation included.
  uint16_t readyUses = 0;
  /// Whether `object` is resolved. A dynamic constant may be null.
  bool hasObject = false;
  /// See `failureOf`.
  bool failed = false;

  bool isReady(Use use) const { return readyUses >> static_cast<unsigned>(use) & 1; }
  template <class T> T* as() const { return static_cast<T*>(target.get()); }
};

} // namespace jaot
