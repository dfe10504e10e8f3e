// Which files of a folder go into an executable. A folder often holds more than the program, secrets too.
#pragma once

#include "frontend/support/Text.h"

namespace jaot {

/// Sorted paths from the folder.
struct FolderFiles {
  Words files, folders;
  /// A folder here stands for all that is in it.
  Words leftOut;
};

/// For a folder that the user named: all but version control, dot files, password files and links that lead to such
/// things or out of the folder.
Checked<FolderFiles> filesOfNamedFolder(const std::string& folder);
/// For any other folder: among those files, the class files that lie where a loader looks for them, and this main
/// class's.
FolderFiles classFilesOfFolder(const std::string& folder, std::string_view mainClass);

/// Whether a normal path from a folder stays in it, and passes through nothing that is left out by its name.
bool isPublicPath(std::string_view path);

} // namespace jaot
