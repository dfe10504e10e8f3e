// A resolution that fails with a LinkageError fails the same way ever after (JVMS §5.4.3).
#pragma once

#include "runtime/linking/Resolution.h"

namespace jaot {

/// Whether the pending exception is one that a resolution must remember.
bool isLastingFailure();

// Threads may race to resolve an entry, and all of them use the first outcome that is recorded.

/// Calls `store` to fill a pool entry, unless it has an outcome.
void recordSuccess(PoolEntry& entry, FunctionRef<void()> store);
/// Records the pending exception in a pool entry, if it must be remembered, and leaves it pending. If the entry already
/// has an outcome, it clears the exception and succeeds.
Result<> recordFailure(RuntimePool* from, unsigned index);

/// Throws a new error with the class, message and cause of the recorded one.
Thrown repeatFailure(Object* error);

} // namespace jaot
