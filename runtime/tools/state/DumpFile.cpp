#include "runtime/tools/state/DumpFile.h"

#include "runtime/base/Writing.h"
#include "runtime/tools/state/Library.h"

#include <cstring>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace jaot {
namespace {

/// Each block becomes a gzip member. With this size in the first one's comment, readers can seek in the file.
constexpr size_t kBlockBytes = size_t{1} << 20;

const char* (*measureGzip)(size_t inBytes, size_t* outBytes, size_t* scratchBytes, int level) = nullptr;
size_t (*gzip)(void* in, size_t inBytes, void* out, size_t outBytes, void* scratch, size_t scratchBytes, int level,
               char* comment, const char** error) = nullptr;

Checked<std::vector<uint8_t>> compress(std::vector<uint8_t>& block, int level, bool isFirst) {
  size_t outBytes = 0, scratchBytes = 0;
  const char* error = measureGzip(kBlockBytes, &outBytes, &scratchBytes, level);
  std::string comment = concat("HPROF BLOCKSIZE=", kBlockBytes);
  std::vector<uint8_t> out(outBytes + comment.size() + 1), scratch(scratchBytes);
  if (!error)
    out.resize(gzip(block.data(), block.size(), out.data(), out.size(), scratch.data(), scratch.size(), level,
                    isFirst ? comment.data() : nullptr, &error));
  if (error) return Error{error};
  return out;
}

} // namespace

Checked<> DumpFile::create(const std::string& path, bool overwrites, unsigned gzipLevel) {
  if (gzipLevel) {
    measureGzip = reinterpret_cast<decltype(measureGzip)>(zipFunction("ZIP_GZip_InitParams"));
    gzip = reinterpret_cast<decltype(gzip)>(zipFunction("ZIP_GZip_Fully"));
    if (!measureGzip || !gzip) return Error{"the JDK's libzip cannot be loaded"};
  }
  // Truncating it instead would keep its permissions, and follow a link.
  if (struct stat old{}; overwrites && lstat(path.c_str(), &old) == 0 && (S_ISREG(old.st_mode) || S_ISLNK(old.st_mode)))
    unlink(path.c_str());
  file_ = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file_ < 0) return Error{std::strerror(errno)};
  path_ = path;
  gzipLevel_ = gzipLevel;
  return {};
}

void DumpFile::write(Bytes bytes) {
  while (!bytes.empty() && failure_.empty()) {
    Bytes part = bytes.first(std::min(bytes.size(), kBlockBytes - block_.size()));
    block_.insert(block_.end(), part.begin(), part.end());
    bytes = bytes.subspan(part.size());
    if (block_.size() == kBlockBytes) writeBlock();
  }
}

void DumpFile::writeBlock() {
  if (gzipLevel_) {
    Checked<std::vector<uint8_t>> packed = compress(block_, static_cast<int>(gzipLevel_), size_ == 0);
    if (!packed.ok()) failure_ = packed.error().message;
    block_ = packed.take();
  }
  if (!writeAll(file_, block_)) failure_ = std::strerror(errno);
  size_ += block_.size();
  block_.clear();
}

Checked<size_t> DumpFile::close() {
  if (failure_.empty() && !block_.empty()) writeBlock();
  if (::close(file_) != 0 && failure_.empty()) failure_ = std::strerror(errno);
  if (failure_.empty()) return size_;
  unlink(path_.c_str());
  return Error{failure_};
}

} // namespace jaot
