#pragma once

#include <span>

#include "runtime/Result.h"
#include "runtime/heap/Object.h"
#include "runtime/interpreter/Stack.h"

namespace jaot {

// A StackTraceElement[] describing `frames`, in the same order. Hidden frames are left out.
Result<Array*> stackTraceElements(std::span<const JavaFrame> frames);

}  // namespace jaot
