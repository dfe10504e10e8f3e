// The part of the class path that an executable does not carry.
#pragma once

#include "driver/common/Package.h"

namespace jaot::embedded {

/// Tells the VM where the folders that Class-Path attributes name are on this machine, and gives java.class.path.
Checked<std::string> useTargetFolders(const PackageIndex& index);

} // namespace jaot::embedded
