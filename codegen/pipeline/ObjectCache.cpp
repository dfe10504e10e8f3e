#include "codegen/pipeline/ObjectCache.h"

#include "runtime/base/Options.h"
#include "runtime/memory/Layout.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include <fcntl.h>
#include <filesystem>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace jaot::codegen::objectCache {
namespace {

constexpr size_t kHashBytes = 16;
/// The limit is on disk space. A trim leaves room for twice what may be written between trims, since other processes
/// write on while it runs. The two sizes are estimates.
constexpr uint64_t kMostBytes = 1'000'000'000, kBytesBetweenTrims = 64'000'000, kBlockBytes = 4096;

std::string hashOf(std::initializer_list<llvm::StringRef> parts) {
  llvm::BLAKE3 hasher;
  for (llvm::StringRef part : parts) hasher.update(part);
  return llvm::toHex(hasher.final<kHashBytes>(), /*LowerCase=*/true);
}

std::string pathOf(const std::string& key) { return concat(host.codeCacheFolder, "/llvmcache-", key); }

/// Removes the entries that were used longest ago.
void trim(const std::string& tallyPath) {
  struct Entry {
    time_t used;
    uint64_t bytes;
    std::string path;
  };
  std::vector<Entry> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator file(host.codeCacheFolder, error), end; !error && file != end;
       file.increment(error))
    if (struct stat status; file->path() != tallyPath && lstat(file->path().c_str(), &status) == 0)
      entries.push_back({status.st_atime, alignUp<uint64_t>(status.st_size, kBlockBytes), file->path()});
  std::ranges::sort(entries, std::greater{}, &Entry::used);
  uint64_t total = 2 * kBytesBetweenTrims;
  for (const Entry& entry : entries) {
    total += entry.bytes;
    if (total > kMostBytes) unlink(entry.path.c_str());
  }
}

/// All processes keep one tally of what they have written since the last trim: a file with a byte for each block.
void countWritten(uint64_t bytes) {
  std::string path = host.codeCacheFolder + "/tally", marks(alignUp(bytes, kBlockBytes) / kBlockBytes, '.');
  int tally = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (tally < 0) return;
  // An empty tally means that the cache has never been measured. So that forces a trim, and a trim leaves one byte.
  off_t counted = lseek(tally, 0, SEEK_END);
  std::ignore = write(tally, marks.data(), marks.size());
  if ((counted == 0 || counted * kBlockBytes + bytes > kBytesBetweenTrims) && flock(tally, LOCK_EX | LOCK_NB) == 0) {
    trim(path);
    std::ignore = ftruncate(tally, 1);
  }
  close(tally);
}

} // namespace

std::string keyOf(const llvm::Module& module, llvm::StringRef settings) {
  if (host.codeCacheFolder.empty()) return {};
  llvm::SmallString<0> bitcode;
  llvm::BitcodeWriter writer(bitcode);
  writer.writeModule(module);
  writer.writeStrtab();
  return hashOf({LLVM_VERSION_STRING, JAOT_BACKEND_HASH, settings, concat(referenceShift), bitcode});
}

/// A file is a checksum of the key and the object, then the object.
std::optional<std::string> load(const std::string& key) {
  if (key.empty()) return std::nullopt;
  auto file = llvm::MemoryBuffer::getFile(pathOf(key), /*IsText=*/false, /*RequiresNullTerminator=*/false,
                                          /*IsVolatile=*/true);
  if (!file) return std::nullopt;
  llvm::StringRef object = (*file)->getBuffer().substr(2 * kHashBytes);
  if (!(*file)->getBuffer().starts_with(hashOf({key, object}))) return std::nullopt;
  return object.str();
}

void store(const std::string& key, llvm::StringRef object) {
  if (key.empty()) return;
  namespace fs = llvm::sys::fs;
  int descriptor = -1;
  llvm::SmallString<128> temporary;
  if (fs::createUniqueFile(pathOf(key) + "-%%%%%%%%", descriptor, temporary, fs::OF_None,
                           fs::owner_read | fs::owner_write))
    return;
  llvm::raw_fd_ostream file(descriptor, /*shouldClose=*/true);
  file << hashOf({key, object}) << object;
  file.close();
  if (file.has_error() || fs::rename(temporary, pathOf(key))) std::ignore = fs::remove(temporary);
  file.clear_error();
  countWritten(2 * kHashBytes + object.size());
}

} // namespace jaot::codegen::objectCache
