#pragma once

#include "runtime/model/Class.h"

namespace jaot {

/// In a build: links those call sites of a method that need only the JDK's own bootstraps and no application code.
void prelinkCallSites(Method* method);

} // namespace jaot
