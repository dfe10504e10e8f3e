// A resolution that fails with a LinkageError fails the same way ever after (JVMS §5.4.3).
#pragma once

#include "runtime/linking/Resolution.h"

namespace jaot {

/// Whether the pending exception is one that a resolution must remember.
bool isLastingFailure();

// Threads may race to resolve an entry, and the first outcome to be recorded is everybody's.

/// Calls `store` to fill a pool entry, unless it has an outcome.
void recordSuccess(PoolEntry& entry, FunctionRef<void()> store);
/// Keeps the pending exception for a pool entry, if it lasts, and throws it on. Drops it if the entry has an outcome.
Result<> recordFailure(Class* from, unsigned index);

/// Throws a new error like the one that was kept.
Thrown repeatFailure(Object* error);

} // namespace jaot
