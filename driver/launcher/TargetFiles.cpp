#include "driver/launcher/TargetFiles.h"

#include "driver/common/Messages.h"
#include "driver/launcher/Embedded.h"
#include "runtime/library/natives/URLClassPath.h"

#include <filesystem>
#include <sys/auxv.h>

namespace jaot::embedded {

Checked<std::string> useTargetFolders(const PackageIndex& index) {
  Words classPath = splitAt(textAt(index.classPath), ':');
  // Whoever starts a privileged executable chooses its working directory, and with a hard link its folder.
  if (getauxval(AT_SECURE)) {
    std::erase(classPath, ".");
  } else if (index.targetFolders.size) {
    std::error_code error;
    std::filesystem::path folder = std::filesystem::read_symlink(kExecutablePath, error).parent_path();
    if (error) return failure("cannot read ", kExecutablePath, ": ", error.message());
    for (const FolderOnTarget& each :
         std::span(reinterpret_cast<const FolderOnTarget*>(bytesAt(index.targetFolders).data()),
                   index.targetFolders.size / sizeof(FolderOnTarget)))
      targetFolders[std::string(textAt(each.embeddedPath))] = {(folder / textAt(each.path) / "").lexically_normal(),
                                                               each.hasClasses != 0};
  }
  return joinWith(classPath, ":");
}

} // namespace jaot::embedded
