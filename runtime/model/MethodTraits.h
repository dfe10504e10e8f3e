// What a glance at its bytecode says about whether and how to compile a method.
#pragma once

#include "runtime/model/Class.h"

namespace jaot {

/// The most bytecode that is inlined where a profile shows a call to be frequent.
constexpr unsigned kFrequentSize = 320;

struct MethodTraits {
  bool hasLoops = false;
  bool readsStaticMethodHandle = false;
};

MethodTraits traitsOf(const Method* method);

} // namespace jaot
