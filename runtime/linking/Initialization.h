// Linking and initialisation (JVMS §5.4, §5.5).
#pragma once

#include "runtime/model/Class.h"

namespace jaot {

/// Verifies the class and its supertypes.
Result<> linkClass(Class* klass);

Result<> runInitialization(Class* klass);

inline Result<> initializeClass(Class* klass) {
  if (klass->isInitialized()) [[likely]]
    return {};
  return runInitialization(klass);
}

} // namespace jaot
