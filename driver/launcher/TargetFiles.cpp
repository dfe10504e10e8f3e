#include "driver/launcher/TargetFiles.h"

#include "driver/launcher/Embedded.h"
#include "runtime/library/natives/URLClassPath.h"

#include <algorithm>
#include <clocale>
#include <filesystem>
#include <langinfo.h>

namespace jaot::embedded {
namespace {

namespace fs = std::filesystem;

/// Whether the class loader could open a jar in this folder. `java` could not start there, but an executable must.
bool suitsClassPath(const std::string& folder) {
  if (folder.find(':') != folder.npos || (folder + '/').find("!/") != folder.npos) return false;
  if (std::ranges::all_of(folder, isascii)) return true;
  locale_t locale = newlocale(LC_ALL_MASK, "", nullptr);
  if (!locale) return false;
  locale_t previous = uselocale(locale);
  std::wstring letters(folder.size(), 0);
  bool isDecoded = nl_langinfo(CODESET) == std::string_view("UTF-8") &&
                   mbstowcs(letters.data(), folder.c_str(), letters.size()) != static_cast<size_t>(-1);
  uselocale(previous);
  freelocale(locale);
  // The loader escapes each half of a surrogate pair by itself, and then cannot read its own URL.
  return isDecoded && std::ranges::max(letters) <= 0xffff;
}

void showMainJar(const PackageIndex& index) {
  std::string real(ownFolder());
  if (!index.mainGroup.size || !suitsClassPath(real)) return;
  if (real == "/") real.clear();
  // Class-Path may lead out of the jar's folder, and there must be room for that above the executable's.
  std::string embedded(textAt(index.mainFolder));
  auto levels = std::ranges::count(embedded.substr(index.mainGroup.size), '/');
  if (levels > std::ranges::count(real, '/')) return;
  showInRealFolder(embedded, real);
  while (levels-- > 0) showInRealFolder(embedded.erase(embedded.rfind('/')), real.erase(real.rfind('/')));
  host.pathOnTarget = pathOnTarget;
}

} // namespace

std::string useTargetFolders(const PackageIndex& index) {
  Words classPath = splitAt(textAt(index.classPath), ':');
  // Whoever starts a privileged executable chooses its working directory too.
  if (ownFolder().empty()) {
    std::erase(classPath, ".");
    return joinWith(classPath, ":");
  }
  showMainJar(index);
  for (const FolderOnTarget& each :
       std::span(reinterpret_cast<const FolderOnTarget*>(bytesAt(index.targetFolders).data()),
                 index.targetFolders.size / sizeof(FolderOnTarget)))
    targetFolders[std::string(textAt(each.embeddedPath))] = {
        (fs::path(ownFolder()) / textAt(each.path) / "").lexically_normal(), each.hasClasses != 0};
  std::ranges::transform(classPath, classPath.begin(), pathOnTarget);
  return joinWith(classPath, ":");
}

} // namespace jaot::embedded
