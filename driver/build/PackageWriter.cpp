#include "driver/build/PackageWriter.h"

#include "driver/build/ElfWriter.h"
#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/common/Output.h"
#include "driver/packing/Pack.h"
#include "frontend/support/Text.h"
#include "runtime/memory/Layout.h"
#include "runtime/vm/Snapshot.h"

#include <filesystem>
#include <functional>
#include <numeric>
#include <sys/stat.h>
#include <unistd.h>

namespace jaot {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kFolderMode = S_IFDIR | 0555, kProgramMode = S_IFREG | 0555, kDataMode = S_IFREG | 0444;

bool isOfProgram(std::string_view path) { return !path.starts_with(kEmbeddedJdk) && path != kEmbeddedNotices; }

std::string_view groupOf(std::string_view path) {
  return isOfProgram(path) ? "The program's files" : path == kEmbeddedCompiler ? "The JIT" : "The JDK";
}

Checked<Extent> appendFile(FileImage& package, const PackageWriter::Entry& entry) {
  if (!entry.pack.empty())
    return package.append(entry.pack,
                          Pack(entry.pack).chunks()[0].coding == Coding::Stored ? kPageSize : alignof(Chunk));
  if (entry.source.empty()) return Extent();
  // Small files are copied, since a folder may have more files than a process may have mappings.
  if (entry.size < kMiB) return package.appendCopy(TRY(readFile(entry.source)), kPageSize);
  return package.append(TRY(mapFile(entry.source)), kPageSize);
}

Extent inBase(Extent extent) { return {extent.offset + Extent::kInBase, extent.size}; }

Checked<BaseIdentity> writeBase(const std::string& path, FileImage& base) {
  const BaseIdentity identity{alignUp(base.size(), alignof(BaseIdentity)) + sizeof identity, base.hash()};
  base.appendArray(std::span(&identity, 1));
  TRY(writeAtomically(path, DEFFILEMODE, [&](int descriptor) { return base.writeTo(descriptor); }));
  return identity;
}

} // namespace

uint64_t totalOf(std::span<const SizedPart> parts) {
  return std::transform_reduce(parts.begin(), parts.end(), uint64_t{0}, std::plus(), std::mem_fn(&SizedPart::bytes));
}

void PackageWriter::addEntry(const std::string& embeddedPath, Entry entry) {
  entries_.emplace(embeddedPath, std::move(entry));
  std::string parent = embeddedPath.substr(0, embeddedPath.rfind('/'));
  if (parent.starts_with(kEmbeddedRoot) && !entries_.contains(parent)) addFolder(parent);
}

void PackageWriter::addFolder(const std::string& embeddedPath) { addEntry(embeddedPath, {"", kFolderMode}); }

void PackageWriter::addEmptyFile(const std::string& embeddedPath, bool isProgram) {
  addEntry(embeddedPath, {"", isProgram ? kProgramMode : kDataMode});
}

Checked<> PackageWriter::addFile(const std::string& source, const std::string& embeddedPath) {
  struct stat status;
  if (stat(source.c_str(), &status) != 0 || access(source.c_str(), R_OK) != 0)
    return systemFailure("cannot read", source);
  addEntry(embeddedPath,
           {source, status.st_mode & S_IXUSR ? kProgramMode : kDataMode, static_cast<uint64_t>(status.st_size)});
  return {};
}

void PackageWriter::addPack(const std::string& embeddedPath, Bytes pack) {
  addEntry(embeddedPath, {"", kDataMode, Pack(pack).fileSize(), pack});
}

Bytes PackageWriter::keep(std::string bytes) { return bytesOf(kept_.emplace_back(std::move(bytes))); }

std::map<std::string, std::string> PackageWriter::programFiles() const {
  std::map<std::string, std::string> sources;
  for (const auto& [path, entry] : entries_)
    if (isOfProgram(path) && !entry.source.empty()) sources[path] = entry.source;
  return sources;
}

Checked<> PackageWriter::addTree(const std::string& source, const std::string& embeddedPath,
                                 FunctionRef<bool(std::string_view)> wanted) {
  std::error_code error;
  if (!fs::is_directory(source, error)) return addFile(source, embeddedPath);
  addFolder(embeddedPath);
  fs::recursive_directory_iterator walk(source, fs::directory_options::follow_directory_symlink, error), end;
  for (; !error && walk != end; walk.increment(error)) {
    std::string name = walk->path().lexically_relative(source);
    std::error_code brokenLink;
    if (!wanted(name))
      walk.disable_recursion_pending();
    else if (walk->is_directory(brokenLink))
      addFolder(concat(embeddedPath, '/', name));
    else if (walk->is_regular_file(brokenLink))
      TRY(addFile(walk->path(), concat(embeddedPath, '/', name)));
  }
  if (error) return failure("cannot read all of ", source, ": ", error.message());
  return {};
}

Checked<std::vector<SizedPart>> PackageWriter::write(const std::string& path, const Contents& contents) const {
  SnapshotParts saved = contents.snapshot.empty() ? SnapshotParts() : partsOf(contents.snapshot);
  bool hasBase = !basePath_.empty();
  FileImage package, base;
  PackageIndex index{.mode = contents.mode, .release = static_cast<uint8_t>(host.release)};
  if (hasBase) index.baseSnapshot = inBase(base.append(baseSnapshot_));
  std::vector<SizedPart> sizes;
  size_t sharedCodeBytes = 0;
  if (hasBase && !contents.snapshot.empty()) {
    SnapshotLayer layer = layerOver(baseSnapshot_, contents.snapshot);
    sharedCodeBytes = layer.sharedCodeBytes;
    index.snapshot = package.appendCopy(std::move(layer.pages));
    sizes = {{"The saved VM", "what differs from the base", index.snapshot.size}};
  } else {
    index.snapshot = package.append(contents.snapshot.first(saved.metadata.size() + saved.heap.size()));
    sizes = {{"The saved VM", "classes and methods", saved.metadata.size(), /*isMetadata=*/true},
             {"The saved VM", "objects", saved.heap.size()}};
  }
  sizes.insert(sizes.begin(), {"Compiled code", "machine code", saved.code.size() - sharedCodeBytes});

  std::vector<EmbeddedFile> files;
  for (const auto& [embeddedPath, entry] : entries_) {
    bool isShared = hasBase && !isOfProgram(embeddedPath), isPacked = !entry.pack.empty();
    Extent extent = TRY(appendFile(isShared ? base : package, entry));
    files.push_back({.contents = isShared ? inBase(extent) : extent,
                     .mode = entry.mode,
                     .isPacked = isPacked,
                     .size = isPacked ? entry.size : extent.size});
    if (extent.size && !isShared)
      sizes.push_back({groupOf(embeddedPath), fs::path(embeddedPath).filename(), extent.size});
  }
  if (hasBase) index.base = TRY(writeBase(basePath_, base));

  package.append(Bytes(), kPageSize);
  auto file = files.begin();
  for (const auto& [embeddedPath, entry] : entries_) file++->path = package.append(bytesOf(embeddedPath));
  index.files = package.appendArray(std::span(files));
  index.baseName = package.appendCopy(fs::path(basePath_).filename());
  index.mainFolder = package.append(bytesOf(contents.mainFolder));
  index.mainGroup = package.append(bytesOf(contents.mainGroup));
  index.version = package.append(bytesOf(contents.version));
  index.preparedClass = package.append(bytesOf(contents.preparedClass));
  index.command = package.append(bytesOf(contents.command));
  index.classPath = package.append(bytesOf(contents.classPath));
  std::vector<FolderOnTarget> folders;
  folders.reserve(contents.targetFolders.size());
  for (const auto& [embeddedPath, folder, hasClasses] : contents.targetFolders)
    folders.push_back({package.append(bytesOf(embeddedPath)), package.append(bytesOf(folder)), hasClasses});
  index.targetFolders = package.appendArray(std::span(folders));
  index.modules = package.append(bytesOf(contents.modules));
  index.options = package.append(bytesOf(contents.options));
  package.appendArray(std::span(&index, 1));

  Executable executable = TRY(linkExecutable(contents.launcher, saved.code, sharedCodeBytes, package));
  TRY(writeAtomically(path, ACCESSPERMS, [&](int descriptor) { return executable.image.writeTo(descriptor); }));
  sizes.push_back({"The runtime", "interpreter, collector and loader", executable.runtimeBytes});
  sizes.push_back({"Names and lines", "for gdb and perf; strip removes them", executable.debugBytes});
  sizes.push_back({"The runtime", "index and padding", executable.image.size() - totalOf(sizes)});
  return sizes;
}

} // namespace jaot
