#include "driver/build/ProgramFiles.h"

#include "driver/setup/Progress.h"

#include <algorithm>

namespace jaot {
namespace {

std::string counted(size_t count, std::string_view noun) { return concat(count, ' ', noun, count == 1 ? "" : "s"); }

std::string listed(std::span<const std::string> paths) {
  constexpr size_t kMostListed = 20;
  if (paths.size() <= kMostListed) return joinWith(paths, ", ");
  return concat(joinWith(paths.first(kMostListed), ", "), " and ", paths.size() - kMostListed, " more");
}

Checked<> addFiles(PackageWriter& package, const std::string& folder, const std::string& embeddedPath,
                   const Words& files) {
  for (const std::string& file : files)
    TRY(package.addFile(concat(folder, '/', file), concat(embeddedPath, '/', file)));
  return {};
}

/// Otherwise each build into a folder of the program would embed the previous executable.
Words withoutOutputs(const std::string& folder, Words files, const Outputs& outputs) {
  std::erase_if(files, [&](const std::string& file) { return outputs.includes(concat(folder, '/', file)); });
  return files;
}

} // namespace

Checked<> addNamedFolder(PackageWriter& package, const std::string& folder, const std::string& embeddedPath,
                         FolderFiles contents, const Outputs& outputs) {
  contents.files = withoutOutputs(folder, std::move(contents.files), outputs);
  package.addFolder(embeddedPath);
  for (const std::string& inner : contents.folders) package.addFolder(concat(embeddedPath, '/', inner));
  TRY(addFiles(package, folder, embeddedPath, contents.files));

  Words others = contents.files;
  size_t classCount = std::erase_if(others, [](const std::string& file) { return file.ends_with(".class"); });
  progress::notice(
      concat("from ", folder, ", embedding ", counted(classCount, "class file"),
             others.empty() ? "" : concat(" and ", counted(others.size(), "other"), ": ", listed(others))));
  if (!contents.leftOut.empty()) progress::notice(concat("from ", folder, ", leaving out ", listed(contents.leftOut)));
  return {};
}

Checked<> addClassPath(PackageWriter& package, const Program& program, const Outputs& outputs) {
  std::map<std::string, size_t> classCounts;
  for (const ProgramPart& part : program.parts) {
    const std::string& path = part.entry.path();
    if (part.entry.isJar()) {
      TRY(package.addFile(path, part.embeddedPath));
    } else if (!part.module.empty()) {
      TRY(addFiles(package, path, part.embeddedPath, withoutOutputs(path, part.contents.files, outputs)));
    } else if (part.isNamed) {
      TRY(addNamedFolder(package, path, part.embeddedPath, part.contents, outputs));
    } else {
      TRY(addFiles(package, path, part.embeddedPath, part.contents.files));
      classCounts[path] = part.contents.files.size();
    }
  }
  for (const std::string& folder : program.unnamedFolders)
    progress::notice(concat("from ", folder, ", embedding only ", counted(classCounts[folder], "class file"),
                            "; other files are looked for on the target, unless -cp names the folder"));
  return {};
}

} // namespace jaot
