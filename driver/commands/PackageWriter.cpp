#include "driver/commands/PackageWriter.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/common/Output.h"
#include "driver/common/Text.h"
#include "runtime/memory/Layout.h"

#include <cerrno>
#include <filesystem>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace jaot {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kFolderMode = S_IFDIR | 0555, kProgramMode = S_IFREG | 0555, kDataMode = S_IFREG | 0444;

/// Writes to the end of a file, and remembers the first failure.
class Appender {
public:
  explicit Appender(int descriptor) : descriptor_(descriptor) {}

  Extent append(Bytes bytes, size_t alignment = 1) {
    Extent extent{alignUp(size_, alignment), bytes.size()};
    if (!error_ && (lseek(descriptor_, extent.offset, SEEK_SET) < 0 || !writeAll(descriptor_, bytes))) error_ = errno;
    size_ = extent.offset + extent.size;
    return extent;
  }
  template <class T> Extent appendArray(std::span<T> array, size_t alignment) {
    return append({reinterpret_cast<const uint8_t*>(array.data()), array.size_bytes()}, alignment);
  }
  /// False, with errno set, if any write failed.
  bool finish() const {
    errno = error_;
    return !error_;
  }

private:
  int descriptor_, error_ = 0;
  uint64_t size_ = 0;
};

} // namespace

void PackageWriter::addEntry(const std::string& embeddedPath, Entry entry) {
  entries_.emplace(embeddedPath, std::move(entry));
  std::string parent = embeddedPath.substr(0, embeddedPath.rfind('/'));
  if (parent.starts_with(kEmbeddedRoot) && !entries_.contains(parent)) addEntry(parent, {"", kFolderMode});
}

Checked<> PackageWriter::addFile(const std::string& source, const std::string& embeddedPath) {
  struct stat status;
  if (stat(source.c_str(), &status) != 0 || access(source.c_str(), R_OK) != 0)
    return systemFailure("cannot read", source);
  addEntry(embeddedPath, {source, status.st_mode & S_IXUSR ? kProgramMode : kDataMode});
  return {};
}

Checked<> PackageWriter::addTree(const std::string& source, const std::string& embeddedPath,
                                 FunctionRef<bool(std::string_view)> wanted) {
  std::error_code error;
  if (!fs::is_directory(source, error)) return addFile(source, embeddedPath);
  addEntry(embeddedPath, {"", kFolderMode});
  fs::recursive_directory_iterator walk(source, fs::directory_options::follow_directory_symlink, error), end;
  for (; !error && walk != end; walk.increment(error)) {
    std::string name = walk->path().lexically_relative(source);
    std::error_code brokenLink;
    if (!wanted(name))
      walk.disable_recursion_pending();
    else if (walk->is_directory(brokenLink))
      addEntry(concat(embeddedPath, '/', name), {"", kFolderMode});
    else if (walk->is_regular_file(brokenLink))
      TRY(addFile(walk->path(), concat(embeddedPath, '/', name)));
  }
  if (error) return failure("cannot read all of ", source, ": ", error.message());
  return {};
}

Checked<> PackageWriter::write(const std::string& path, const Contents& contents) const {
  std::optional<Error> unreadable;
  Checked<> result = writeAtomically(path, ACCESSPERMS, [&](int descriptor) {
    Appender output(descriptor);
    output.append(contents.launcher);
    PackageIndex index{.snapshot = output.append(contents.snapshot, kPageSize),
                       .mode = contents.mode,
                       .release = static_cast<uint8_t>(host.release)};

    std::vector<EmbeddedFile> files;
    for (const auto& [embeddedPath, entry] : entries_) {
      Checked<Bytes> bytes = entry.source.empty() ? Checked<Bytes>(Bytes()) : mapFile(entry.source);
      if (!bytes.ok()) {
        unreadable = bytes.error();
        return false;
      }
      files.push_back({.contents = output.append(*bytes, kPageSize), .mode = entry.mode});
      munmap(const_cast<uint8_t*>(bytes->data()), bytes->size());
      if (embeddedPath == concat(kEmbeddedJdk, "/lib/modules")) index.moduleImage = files.back().contents;
    }

    output.append({}, kPageSize);
    auto file = files.begin();
    for (const auto& [embeddedPath, entry] : entries_) file++->path = output.append(bytesOf(embeddedPath));
    index.files = output.appendArray(std::span(files), alignof(EmbeddedFile));
    index.launched = output.append(bytesOf(contents.launched));
    index.command = output.append(bytesOf(contents.command));
    index.classPath = output.append(bytesOf(contents.classPath));
    index.options = output.append(bytesOf(contents.options));
    output.appendArray(std::span(&index, 1), alignof(PackageIndex));
    return output.finish();
  });
  if (unreadable) return *unreadable;
  return result;
}

} // namespace jaot
