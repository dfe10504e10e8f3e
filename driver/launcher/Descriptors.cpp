// Open embedded files. A descriptor for one is really an empty file that only keeps the position, so opening copies
// nothing. These wrappers read from the executable instead, and unpack what is packed.

#include "driver/launcher/Interposing.h"
#include "driver/launcher/Libraries.h"
#include "driver/launcher/Unpacking.h"

#include <algorithm>
#include <cstdarg>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/uio.h>
#include <unistd.h>

namespace jaot::embedded {
namespace {

/// The kernel's default limit on a process's descriptors. Only the pages for numbers in use are ever touched.
constexpr size_t kMaxDescriptors = size_t{1} << 20;
/// For each descriptor, 1 + its file's place in the table, or 0.
constinit uint32_t fileNumbers[kMaxDescriptors];
constinit std::atomic<pid_t> owner = 0;

void remember(int descriptor, const EmbeddedFile* file) {
  if (static_cast<size_t>(descriptor) >= kMaxDescriptors || fileOf(descriptor) == file) return;
  // A vforked child shares this memory, but has descriptors of its own.
  if (getpid() == owner) std::atomic_ref(fileNumbers[descriptor]).store(file ? file - files().data() + 1 : 0);
}

off_t positionIn(int descriptor) { return REAL(lseek)(descriptor, 0, SEEK_CUR); }

size_t limitCount(const EmbeddedFile& file, off_t position, size_t count) {
  auto size = static_cast<off_t>(file.size);
  return position >= size ? 0 : std::min<size_t>(count, size - position);
}

ssize_t readAt(const EmbeddedFile& file, void* buffer, size_t count, off_t position) {
  if (S_ISDIR(file.mode)) return failWith(EISDIR);
  if (position < 0) return failWith(EINVAL);
  count = limitCount(file, position, count);
  return readContents(file, position, {static_cast<uint8_t*>(buffer), count}) ? static_cast<ssize_t>(count) : -1;
}

ssize_t readAt(const EmbeddedFile& file, std::span<const iovec> buffers, off_t position) {
  ssize_t total = 0;
  for (const iovec& buffer : buffers) {
    ssize_t received = readAt(file, buffer.iov_base, buffer.iov_len, position + total);
    if (received < 0) return total ? total : -1;
    total += received;
  }
  return total;
}

ssize_t sendFrom(const EmbeddedFile& file, int target, size_t count, off_t position) {
  // It bounds the buffer; the caller sends the rest with further calls.
  constexpr size_t kMostAtOnce = 1 << 20;
  count = limitCount(file, position, count);
  FilePlace place = placeOf(file.contents);
  if (off_t start = place.position + position; !file.isPacked)
    return REAL(sendfile)(target, place.descriptor, &start, count);
  std::vector<char> buffer(std::min(count, kMostAtOnce));
  if (readAt(file, buffer.data(), buffer.size(), position) < 0) return -1;
  return write(target, buffer.data(), buffer.size());
}

/// A duplicate may reach code without the wrappers, so a file's descriptor first becomes that of a real copy.
int duplicate(int descriptor, FunctionRef<int()> make) {
  if (!replaceWithCopy(descriptor)) return -1;
  int copy = make();
  remember(copy, fileOf(descriptor));
  return copy;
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
  int descriptor = memfd_create("jaot-stand-in", MFD_ALLOW_SEALING | (flags & O_CLOEXEC ? MFD_CLOEXEC : 0));
  if (descriptor < 0) return -1;
  if (static_cast<size_t>(descriptor) >= kMaxDescriptors) {
    close(descriptor);
    return failWith(EMFILE);
  }
  REAL(fcntl)(descriptor, F_ADD_SEALS, F_SEAL_GROW | F_SEAL_WRITE);
  owner = getpid();
  remember(descriptor, &file);
  return descriptor;
}

bool replaceWithCopy(int descriptor) {
  const EmbeddedFile* file = fileOf(descriptor);
  if (!file || S_ISDIR(file->mode)) return true;
  int writable = copyToMemory(*file);
  if (writable < 0) return false;
  struct stat status;
  describe(*file, status);
  const timespec times[] = {status.st_atim, status.st_mtim};
  futimens(writable, times);
  fchmod(writable, status.st_mode);
  int copy = open(concat("/proc/self/fd/", writable).c_str(), O_RDONLY | O_CLOEXEC);
  close(writable);
  if (copy < 0) return false;
  lseek(copy, positionIn(descriptor), SEEK_SET);
  bool isReplaced = dup3(copy, descriptor, fcntl(descriptor, F_GETFD) & FD_CLOEXEC ? O_CLOEXEC : 0) >= 0;
  close(copy);
  return isReplaced;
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
  return duplicate(descriptor, [&] { return REAL(dup)(descriptor); });
}

int dup2(int descriptor, int target) noexcept {
  return duplicate(descriptor, [&] { return REAL(dup2)(descriptor, target); });
}

int dup3(int descriptor, int target, int flags) noexcept {
  return duplicate(descriptor, [&] { return REAL(dup3)(descriptor, target, flags); });
}

int fcntl(int descriptor, int command, ...) {
  va_list arguments;
  va_start(arguments, command);
  void* argument = va_arg(arguments, void*);
  va_end(arguments);
  auto perform = [&] { return REAL(fcntl)(descriptor, command, argument); };
  if (command == F_DUPFD || command == F_DUPFD_CLOEXEC) return duplicate(descriptor, perform);
  return command == F_GETFL && fileOf(descriptor) ? perform() & ~O_ACCMODE : perform();
}
ALSO_NAMED(fcntl64, fcntl);

int fstat(int descriptor, struct stat* status) noexcept {
  const EmbeddedFile* file = fileOf(descriptor);
  if (!file) return REAL(fstat)(descriptor, status);
  describe(*file, *status);
  return 0;
}
ALSO_NAMED(fstat64, fstat);

off_t lseek(int descriptor, off_t offset, int whence) noexcept {
  if (whence > SEEK_END && !replaceWithCopy(descriptor)) return -1;
  const EmbeddedFile* file = whence == SEEK_END ? fileOf(descriptor) : nullptr;
  return file ? REAL(lseek)(descriptor, offset + file->size, SEEK_SET) : REAL(lseek)(descriptor, offset, whence);
}
ALSO_NAMED(lseek64, lseek);

ssize_t read(int descriptor, void* buffer, size_t count) {
  const EmbeddedFile* file = fileOf(descriptor);
  if (!file) return REAL(read)(descriptor, buffer, count);
  return advance(descriptor, readAt(*file, buffer, count, positionIn(descriptor)));
}

ssize_t readv(int descriptor, const iovec* buffers, int count) {
  const EmbeddedFile* file = fileOf(descriptor);
  if (!file || count < 0) return REAL(readv)(descriptor, buffers, count);
  return advance(descriptor, readAt(*file, std::span(buffers, count), positionIn(descriptor)));
}

ssize_t pread(int descriptor, void* buffer, size_t count, off_t offset) {
  const EmbeddedFile* file = fileOf(descriptor);
  return file ? readAt(*file, buffer, count, offset) : REAL(pread)(descriptor, buffer, count, offset);
}
ALSO_NAMED(pread64, pread);

ssize_t preadv(int descriptor, const iovec* buffers, int count, off_t offset) {
  const EmbeddedFile* file = fileOf(descriptor);
  if (!file || count < 0) return REAL(preadv)(descriptor, buffers, count, offset);
  return readAt(*file, std::span(buffers, count), offset);
}
ALSO_NAMED(preadv64, preadv);

// NOLINTBEGIN(bugprone-reserved-identifier): the names are the C library's, for code built with _FORTIFY_SOURCE
[[noreturn]] void __chk_fail();

ssize_t __read_chk(int descriptor, void* buffer, size_t count, size_t room) {
  if (count > room) __chk_fail();
  return read(descriptor, buffer, count);
}

ssize_t __pread_chk(int descriptor, void* buffer, size_t count, off_t offset, size_t room) {
  if (count > room) __chk_fail();
  return pread(descriptor, buffer, count, offset);
}
ALSO_NAMED(__pread64_chk, __pread_chk);
// NOLINTEND(bugprone-reserved-identifier)

ssize_t splice(int descriptor, off64_t* offset, int target, off64_t* targetOffset, size_t count, unsigned flags) {
  return replaceWithCopy(descriptor) ? REAL(splice)(descriptor, offset, target, targetOffset, count, flags) : -1;
}

ssize_t sendfile(int target, int descriptor, off_t* offset, size_t count) noexcept {
  const EmbeddedFile* file = fileOf(descriptor);
  if (!file) return REAL(sendfile)(target, descriptor, offset, count);
  if (!offset) return advance(descriptor, sendFrom(*file, target, count, positionIn(descriptor)));
  if (*offset < 0) return failWith(EINVAL);
  ssize_t sent = sendFrom(*file, target, count, *offset);
  if (sent > 0) *offset += sent;
  return sent;
}
ALSO_NAMED(sendfile64, sendfile);

// It fails as it does between two file systems, so that the caller copies in another way.
ssize_t copy_file_range(int descriptor, off64_t* offset, int target, off64_t* targetOffset, size_t count,
                        unsigned flags) {
  if (fileOf(descriptor)) return failWith(EXDEV);
  return REAL(copy_file_range)(descriptor, offset, target, targetOffset, count, flags);
}

} // extern "C"
