// Open embedded files. A descriptor for one is really the executable, positioned within that file's bytes, so opening
// copies nothing. These wrappers translate offsets, stop at the file's end, and unpack what is packed.

#include "driver/launcher/Interposing.h"
#include "driver/launcher/Unpacking.h"

#include <algorithm>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/uio.h>
#include <unistd.h>

namespace jaot::embedded {
namespace {

/// The kernel's default ceiling. Only the pages for numbers in use are ever touched.
constexpr size_t kMaxDescriptors = size_t{1} << 20;
/// For each descriptor, 1 + its file's place in the table, or 0.
constinit uint32_t fileNumbers[kMaxDescriptors];
constinit std::atomic<pid_t> owner = 0;

void remember(int descriptor, const EmbeddedFile* file) {
  if (static_cast<size_t>(descriptor) >= kMaxDescriptors || fileOf(descriptor) == file) return;
  // A vforked child shares this memory, but has descriptors of its own.
  if (getpid() == owner) std::atomic_ref(fileNumbers[descriptor]).store(file ? file - files().data() + 1 : 0);
}

off_t positionIn(const EmbeddedFile& file, int descriptor) {
  return REAL(lseek)(descriptor, 0, SEEK_CUR) - positionOf(file.contents);
}

size_t limitCount(const EmbeddedFile& file, off_t position, size_t count) {
  auto size = static_cast<off_t>(file.size);
  return position >= size ? 0 : std::min<size_t>(count, size - position);
}

ssize_t readAt(const EmbeddedFile& file, int descriptor, void* buffer, size_t count, off_t position) {
  if (S_ISDIR(file.mode)) return failWith(EISDIR);
  count = limitCount(file, position, count);
  if (!file.isPacked) return REAL(pread)(descriptor, buffer, count, positionOf(file.contents) + position);
  if (!readPacked(file, position, {static_cast<uint8_t*>(buffer), count})) return failWith(EIO);
  return static_cast<ssize_t>(count);
}

ssize_t sendFrom(const EmbeddedFile& file, int descriptor, int target, size_t count, off_t position) {
  constexpr size_t kMostAtOnce = 1 << 20;
  count = limitCount(file, position, count);
  if (off_t start = positionOf(file.contents) + position; !file.isPacked)
    return REAL(sendfile)(target, descriptor, &start, count);
  std::vector<char> buffer(std::min(count, kMostAtOnce));
  if (readAt(file, descriptor, buffer.data(), buffer.size(), position) < 0) return -1;
  return write(target, buffer.data(), buffer.size());
}

ssize_t advance(int descriptor, ssize_t count) {
  if (count > 0) REAL(lseek)(descriptor, count, SEEK_CUR);
  return count;
}

} // namespace

const EmbeddedFile* fileOf(int descriptor) {
  uint32_t number =
      static_cast<size_t>(descriptor) < kMaxDescriptors ? std::atomic_ref(fileNumbers[descriptor]).load() : 0;
  return number ? &files()[number - 1] : nullptr;
}

int openDescriptor(const EmbeddedFile& file, int flags) {
  int descriptor = REAL(open)(kExecutablePath, O_RDONLY | (flags & O_CLOEXEC));
  if (descriptor < 0) return -1;
  if (static_cast<size_t>(descriptor) >= kMaxDescriptors) {
    close(descriptor);
    return failWith(EMFILE);
  }
  REAL(lseek)(descriptor, positionOf(file.contents), SEEK_SET);
  owner = getpid();
  remember(descriptor, &file);
  return descriptor;
}

} // namespace jaot::embedded

using namespace jaot;
using namespace jaot::embedded;

extern "C" {

int close(int descriptor) {
  remember(descriptor, nullptr);
  return REAL(close)(descriptor);
}

int dup(int descriptor) noexcept {
  int copy = REAL(dup)(descriptor);
  remember(copy, fileOf(descriptor));
  return copy;
}

int dup2(int descriptor, int target) noexcept {
  int copy = REAL(dup2)(descriptor, target);
  remember(copy, fileOf(descriptor));
  return copy;
}

int fstat(int descriptor, struct stat* status) noexcept {
  const EmbeddedFile* file = fileOf(descriptor);
  if (!file) return REAL(fstat)(descriptor, status);
  describe(*file, *status);
  return 0;
}
ALSO_NAMED(fstat64, fstat);

off_t lseek(int descriptor, off_t offset, int whence) noexcept {
  const EmbeddedFile* file = fileOf(descriptor);
  if (!file) return REAL(lseek)(descriptor, offset, whence);
  if (whence == SEEK_CUR) offset += positionIn(*file, descriptor);
  if (whence == SEEK_END) offset += file->size;
  if (offset < 0) return failWith(EINVAL);
  return REAL(lseek)(descriptor, positionOf(file->contents) + offset, SEEK_SET) < 0 ? -1 : offset;
}
ALSO_NAMED(lseek64, lseek);

ssize_t read(int descriptor, void* buffer, size_t count) {
  const EmbeddedFile* file = fileOf(descriptor);
  if (!file) return REAL(read)(descriptor, buffer, count);
  return advance(descriptor, readAt(*file, descriptor, buffer, count, positionIn(*file, descriptor)));
}

ssize_t readv(int descriptor, const iovec* buffers, int count) {
  if (!fileOf(descriptor)) return REAL(readv)(descriptor, buffers, count);
  ssize_t total = 0;
  for (const iovec& buffer : std::span(buffers, count)) {
    ssize_t received = read(descriptor, buffer.iov_base, buffer.iov_len);
    if (received < 0) return total ? total : -1;
    total += received;
  }
  return total;
}

ssize_t pread(int descriptor, void* buffer, size_t count, off_t offset) {
  const EmbeddedFile* file = fileOf(descriptor);
  if (!file || offset < 0) return REAL(pread)(descriptor, buffer, count, offset);
  return readAt(*file, descriptor, buffer, count, offset);
}
ALSO_NAMED(pread64, pread);

ssize_t sendfile(int target, int descriptor, off_t* offset, size_t count) noexcept {
  const EmbeddedFile* file = fileOf(descriptor);
  if (!file) return REAL(sendfile)(target, descriptor, offset, count);
  if (!offset) return advance(descriptor, sendFrom(*file, descriptor, target, count, positionIn(*file, descriptor)));
  if (*offset < 0) return failWith(EINVAL);
  ssize_t sent = sendFrom(*file, descriptor, target, count, *offset);
  if (sent > 0) *offset += sent;
  return sent;
}
ALSO_NAMED(sendfile64, sendfile);

// As between two file systems, which has the caller copy in another way.
ssize_t copy_file_range(int descriptor, off64_t* offset, int target, off64_t* targetOffset, size_t count,
                        unsigned flags) {
  if (fileOf(descriptor)) return failWith(EXDEV);
  return REAL(copy_file_range)(descriptor, offset, target, targetOffset, count, flags);
}

} // extern "C"
