// An entry of the run-time constant pool.
#pragma once

#include "runtime/model/Published.h"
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
    Published<void*> target{};
    /// Any other constant, a dynamic one boxed.
    Root object;
  };
  /// A bit for each Use that has been executed and needs no more checks, initialisation included. Test it before
  /// reading `target`.
  Published<uint16_t> readyUses;
  /// Whether `object` is resolved. A dynamic constant may be null.
  Published<bool> hasObject;
  /// See `failureOf`.
  Published<bool> failed;

  bool isReady(Use use) const { return readyUses >> static_cast<unsigned>(use) & 1; }
  template <class T> T* as() const { return static_cast<T*>(target.get()); }
  void publishObject(Object* constant) {
    // Compiled code reads `object` without testing `hasObject`.
    __atomic_thread_fence(__ATOMIC_RELEASE);
    object.set(constant);
    hasObject = true;
  }
};

} // namespace jaot
