// Linking and initialisation (JVMS §5.4, §5.5).
#pragma once

#include "runtime/model/Class.h"
#include "runtime/model/Upcalls.h"

namespace jaot {

/// Verifies the class and its supertypes.
Result<> linkClass(Class* klass);

/// Before a VM is saved. A run then initialises a class without reading its fields or its constant pool.
Result<> setAllConstantFields();

} // namespace jaot
