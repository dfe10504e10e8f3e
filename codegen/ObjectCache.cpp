#include "codegen/ObjectCache.h"

#include "runtime/vm/Options.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

namespace jaot::codegen::objectCache {
namespace {

constexpr size_t kHashBytes = 16;
constexpr uint64_t kMostBytes = uint64_t{1} << 30, kMostFiles = 250'000;

std::string hashOf(std::initializer_list<llvm::StringRef> parts) {
  llvm::BLAKE3 hasher;
  for (llvm::StringRef part : parts) hasher.update(part);
  return llvm::toHex(hasher.final<kHashBytes>(), /*LowerCase=*/true);
}

/// llvm::pruneCache removes only files with this prefix.
std::string pathOf(const std::string& key) { return concat(host.codeCacheFolder, "/llvmcache-", key); }

} // namespace

std::string keyOf(const llvm::Module& module, llvm::StringRef settings) {
  if (host.codeCacheFolder.empty()) return {};
  llvm::SmallString<0> bitcode;
  llvm::BitcodeWriter writer(bitcode);
  writer.writeModule(module);
  writer.writeStrtab();
  return hashOf({LLVM_VERSION_STRING, JAOT_BACKEND_HASH, settings, bitcode});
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
}

void prune() {
  if (host.codeCacheFolder.empty() || !llvm::sys::fs::can_write(host.codeCacheFolder)) return;
  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::hours(1);
  policy.Expiration = std::chrono::days(30);
  policy.MaxSizeBytes = kMostBytes;
  policy.MaxSizeFiles = kMostFiles;
  llvm::pruneCache(host.codeCacheFolder, policy);
}

} // namespace jaot::codegen::objectCache
