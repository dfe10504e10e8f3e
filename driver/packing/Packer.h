// Making packs. Executables only read them, and do not link this.
#pragma once

#include "driver/packing/Pack.h"

namespace jaot {

using PackProgress = FunctionRef<void(size_t done, size_t total)>;

/// Uses every core. The result depends only on the contents, which must not be empty.
std::string packFile(Bytes contents, PackProgress progress);

/// For what is small, and packed anew by each build.
std::string packQuickly(Bytes contents);

/// A module image's pack without the modules that are not wanted, and with its index compressed. Each module keeps
/// its descriptor, and the few classes that say which locales and charsets exist.
std::string withModulesOnly(Pack pack, Bytes image, FunctionRef<bool(std::string_view module)> isWanted);

} // namespace jaot
