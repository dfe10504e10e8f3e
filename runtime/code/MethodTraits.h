// What a glance at its bytecode says about whether and how to compile a method.
#pragma once

#include "runtime/classes/Class.h"

namespace jaot {

/// The most bytecode that is inlined where a profile shows a call to be frequent.
constexpr unsigned kFrequentSize = 320;

struct MethodTraits {
  bool hasLoops = false;
  /// A compiled frame may keep a dead reference in a register, and whoever calls System.gc expects the object to go.
  /// Such a method stays bytecode until it is hot.
  bool callsCollector = false;
  bool readsStaticMethodHandle = false;
};

MethodTraits traitsOf(const Method* method);

/// Whether a program's method calls System.gc, or a helper of its own that does. The helper's callers can hold a dead
/// reference just as well. Never a safepoint.
bool leadsToCollector(const Method* method);

} // namespace jaot
