// `jaot run` remembers a program. Its first run leaves notes, and the next makes an image from them for all later ones.
#pragma once

#include "driver/setup/CommandLine.h"
#include "driver/setup/Jdk.h"

namespace jaot {

/// Gives the program's image, and makes `launch` fit that; or else gives `base`. Either way the run will add to the
/// notes if it meets much that they lack. Nothing here is an error.
SnapshotFile recallProgram(const Jdk& jdk, const CommandLine& line, SnapshotFile base, Launch& launch);

} // namespace jaot
