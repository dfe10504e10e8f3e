// A resolution that fails with a LinkageError fails the same way ever after (JVMS §5.4.3).
#pragma once

#include "runtime/classes/Resolution.h"

namespace jaot {

/// Whether the pending exception is one that a resolution must remember.
bool isLastingFailure();
/// Keeps the pending exception for a pool entry, if it lasts.
Thrown recordFailure(Class* from, unsigned index);
/// Throws a new error like the one that was kept.
Thrown repeatFailure(Object* error);

} // namespace jaot
