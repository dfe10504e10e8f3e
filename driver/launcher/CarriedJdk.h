// The JDK that an executable carries, which after `jaot build --small` lacks some modules.
#pragma once

#include "driver/common/Package.h"

namespace jaot::embedded {

/// Makes it the VM's `host`.
void useCarriedJdk(const PackageIndex& index);

} // namespace jaot::embedded
