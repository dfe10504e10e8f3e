// Adds the program's own jars and folders to an executable, and tells the user what went in from each folder.
#pragma once

#include "driver/build/Outputs.h"
#include "driver/build/PackageWriter.h"

namespace jaot {

Checked<> addClassPath(PackageWriter& package, const Program& program, const Outputs& outputs);
Checked<> addNamedFolder(PackageWriter& package, const std::string& folder, const std::string& embeddedPath,
                         FolderFiles contents, const Outputs& outputs);

} // namespace jaot
