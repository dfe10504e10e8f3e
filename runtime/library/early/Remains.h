// The objects that an initialiser leaves. They are saved with the VM, and so are never collected.
#pragma once

#include "runtime/library/early/Transaction.h"

namespace jaot::early {

size_t keptBytes(const Transaction& transaction);

/// One of them that a program could tell from an object of the heap, by dropping it; or null. Once dropped, it would
/// keep alive all that the run had stored in it, and a reference to it would not be cleared.
Object* findDroppable(const Transaction& transaction);

} // namespace jaot::early
