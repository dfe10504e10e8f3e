// The numbers in Method::nativeIndex. Those of unloaded methods are used again.
#pragma once

#include "runtime/model/Class.h"

namespace jaot::nativeIndices {

constexpr uint32_t kCount = 1 << 20;

void assign(Method& method);
/// For a method that is being unloaded.
void release(Method& method);
/// Whether a few more classes could use them up.
bool areScarce();

} // namespace jaot::nativeIndices
