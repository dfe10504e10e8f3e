#pragma once

namespace jaot {

/// Has the boot loader search what -Xbootclasspath/a and --patch-module name, if `vmOptions` have either.
void useBootPaths();

} // namespace jaot
