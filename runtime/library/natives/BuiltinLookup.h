#pragma once

#include "runtime/library/natives/Builtin.h"

namespace jaot {

/// The VM's own implementation of a native method, or null.
BuiltinFunction findBuiltin(const Method* method);

} // namespace jaot
