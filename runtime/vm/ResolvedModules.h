#pragma once

#include "runtime/base/Result.h"
#include "runtime/library/jdk/PreparedModules.h"

namespace jaot {

/// Those that a running VM has found on its module path, without their descriptors. A location is the real path.
Result<std::vector<jdk::PreparedModule>> describeModulePath();

} // namespace jaot
