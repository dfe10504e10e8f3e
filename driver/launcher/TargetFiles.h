// What an executable takes from, and shows in, the folders of the machine that runs it.
#pragma once

#include "driver/common/Package.h"

namespace jaot::embedded {

/// Shows the main jar beside the executable, and has the class loader search the target's folders. Gives
/// java.class.path.
std::string useTargetFolders(const PackageIndex& index);

} // namespace jaot::embedded
