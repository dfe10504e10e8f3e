// The JDK that an executable carries, which after `jaot build --small` lacks some modules.
#pragma once

#include "driver/common/Package.h"

namespace jaot::embedded {

/// Makes it the VM's `host`. `executable` is this program's descriptor.
void useCarriedJdk(const PackageIndex& index, int executable);

} // namespace jaot::embedded
