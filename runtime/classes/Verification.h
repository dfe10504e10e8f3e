#pragma once

#include "runtime/classes/Class.h"

namespace jaot {

/// Runs the verifier on one class, loading the classes that it asks about.
Result<> verifyMethods(Class* klass);

} // namespace jaot
