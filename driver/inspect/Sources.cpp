#include "driver/inspect/Sources.h"

#include "driver/common/Files.h"
#include "driver/setup/Display.h"
#include "runtime/java/StackTrace.h"
#include "runtime/linking/Modules.h"

#include <filesystem>

namespace jaot {

namespace fs = std::filesystem;

const std::optional<std::string>& SourceFinder::textOf(Class* klass) {
  auto [entry, isNew] = texts_.try_emplace(klass);
  if (isNew) entry->second = find(klass);
  return entry->second;
}

std::optional<std::string> SourceFinder::find(Class* klass) {
  // The name comes from the class file and is not trusted: it may lead only to a source file in that folder.
  std::string name = displayText(sourceFileOf(klass));
  if (!name.ends_with(".java") || name.find('/') != name.npos) return {};
  fs::path path = fs::path(packageOf(klass->name)) / name;
  if (isOfJdk(klass->module)) return readFromArchive(input_.jdk.home + "/lib/src.zip", klass->module->name / path);
  if (const ProgramPart* part = partWith(input_.program, std::string(klass->name)); part && part->entry.isJar())
    if (auto text = readFromArchive(fs::path(part->entry.path()).replace_extension().native() + "-sources.jar", path))
      return text;
  for (const std::string& folder : input_.sourceFolders)
    for (const fs::path& place : {folder / path, fs::path(folder) / name})
      if (Checked<std::string> text = readFile(place); text.ok()) return text.take();
  return {};
}

std::optional<std::string> SourceFinder::readFromArchive(const std::string& archive, const std::string& path) {
  if (!archives_.contains(archive)) archives_.emplace(archive, ClassPathEntry::open(archive, host.release));
  Checked<ClassPathEntry>& opened = archives_.at(archive);
  Checked<std::vector<uint8_t>> bytes = opened.ok() ? opened->read(path) : opened.error();
  return bytes.ok() ? std::optional(std::string(bytes->begin(), bytes->end())) : std::nullopt;
}

} // namespace jaot
