// The C library's functions that open or describe a path, for embedded files.

#include "driver/launcher/Interposing.h"
#include "driver/launcher/Libraries.h"

#include <climits>
#include <cstdarg>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>
#include <unistd.h>

using namespace jaot;
using namespace jaot::embedded;

namespace {

Lookup findAt(int folder, const char* path) { return find(path, fileOf(folder)); }

/// The last argument of `open`, which is there only when a file may be created.
mode_t takeMode(int flags, va_list arguments) {
  return (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(arguments, mode_t) : 0;
}

/// The wrappers cover all that the JDK's libraries do with a descriptor. Other code might use a function that is not
/// wrapped, so it gets the descriptor of a real copy.
int openFor(const void* caller, int folder, const char* path, int flags, mode_t mode) {
  auto [isEmbedded, file] = findAt(folder, path);
  if (!isEmbedded) return REAL(openat)(folder, path, flags, mode);
  if (file && (flags & O_CREAT) && (flags & O_EXCL)) return failWith(EEXIST);
  if ((flags & O_ACCMODE) != O_RDONLY) return failWith(EROFS);
  if (!file) return failWith(ENOENT);
  if ((flags & O_DIRECTORY) && !S_ISDIR(file->mode)) return failWith(ENOTDIR);
  int descriptor = openDescriptor(*file, flags);
  if (descriptor < 0 || isCodeOfJdk(caller) || replaceWithCopy(descriptor)) return descriptor;
  close(descriptor);
  return -1;
}

int checkAccess(const EmbeddedFile* file, int wanted) {
  if (!file) return failWith(ENOENT);
  if (wanted & W_OK) return failWith(EROFS);
  return (wanted & X_OK) && !(file->mode & S_IXUSR) ? failWith(EACCES) : 0;
}

} // namespace

extern "C" {

// NOLINTBEGIN(bugprone-reserved-identifier): the names are the C library's

int openat(int folder, const char* path, int flags, ...) {
  va_list arguments;
  va_start(arguments, flags);
  mode_t mode = takeMode(flags, arguments);
  va_end(arguments);
  return openFor(__builtin_return_address(0), folder, path, flags, mode);
}
ALSO_NAMED(openat64, openat);
ALSO_NAMED(__openat_2, openat);
ALSO_NAMED(__openat64_2, openat);

int open(const char* path, int flags, ...) {
  va_list arguments;
  va_start(arguments, flags);
  mode_t mode = takeMode(flags, arguments);
  va_end(arguments);
  return openFor(__builtin_return_address(0), AT_FDCWD, path, flags, mode);
}
ALSO_NAMED(open64, open);
ALSO_NAMED(__open_2, open);
ALSO_NAMED(__open64_2, open);

int fstatat(int folder, const char* path, struct stat* status, int flags) noexcept {
  auto [isEmbedded, file] = findAt(folder, path);
  if (!isEmbedded) return REAL(fstatat)(folder, path, status, flags);
  if (!file) return failWith(ENOENT);
  describe(*file, *status);
  return 0;
}
ALSO_NAMED(fstatat64, fstatat);

int stat(const char* path, struct stat* status) noexcept { return fstatat(AT_FDCWD, path, status, 0); }
ALSO_NAMED(stat64, stat);

int lstat(const char* path, struct stat* status) noexcept {
  return fstatat(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}
ALSO_NAMED(lstat64, lstat);

// A JDK that was built against a C library older than 2.33 calls these instead.
int __xstat64(int /*version*/, const char* path, struct stat* status) { return stat(path, status); }
int __lxstat64(int /*version*/, const char* path, struct stat* status) { return lstat(path, status); }
int __fxstat64(int /*version*/, int descriptor, struct stat* status) { return fstat(descriptor, status); }
int __fxstatat64(int /*version*/, int folder, const char* path, struct stat* status, int flags) {
  return fstatat(folder, path, status, flags);
}
ALSO_NAMED(__fxstatat, __fxstatat64);
ALSO_NAMED(__xstat, __xstat64);
ALSO_NAMED(__lxstat, __lxstat64);
ALSO_NAMED(__fxstat, __fxstat64);

int statx(int folder, const char* path, int flags, unsigned mask, struct statx* result) noexcept {
  auto [isEmbedded, file] = findAt(folder, path);
  if (!isEmbedded) return REAL(statx)(folder, path, flags, mask, result);
  if (!file) return failWith(ENOENT);
  struct stat status;
  describe(*file, status);
  *result = {};
  result->stx_mask = STATX_BASIC_STATS;
  result->stx_blksize = status.st_blksize;
  result->stx_nlink = status.st_nlink;
  result->stx_mode = status.st_mode;
  result->stx_ino = status.st_ino;
  result->stx_size = status.st_size;
  result->stx_blocks = status.st_blocks;
  result->stx_atime = result->stx_mtime = result->stx_ctime = {.tv_sec = status.st_mtim.tv_sec};
  result->stx_dev_major = major(status.st_dev);
  result->stx_dev_minor = minor(status.st_dev);
  return 0;
}

int faccessat(int folder, const char* path, int wanted, int flags) noexcept {
  Lookup found = findAt(folder, path);
  return found.isEmbedded ? checkAccess(found.file, wanted) : REAL(faccessat)(folder, path, wanted, flags);
}

int access(const char* path, int wanted) noexcept {
  Lookup found = find(path);
  return found.isEmbedded ? checkAccess(found.file, wanted) : REAL(access)(path, wanted);
}

int eaccess(const char* path, int wanted) noexcept {
  Lookup found = find(path);
  return found.isEmbedded ? checkAccess(found.file, wanted) : REAL(eaccess)(path, wanted);
}
ALSO_NAMED(euidaccess, eaccess);

ssize_t readlinkat(int folder, const char* path, char* target, size_t size) noexcept {
  auto [isEmbedded, file] = findAt(folder, path);
  return isEmbedded ? failWith(file ? EINVAL : ENOENT) : REAL(readlinkat)(folder, path, target, size);
}

ssize_t readlink(const char* path, char* target, size_t size) noexcept {
  return readlinkat(AT_FDCWD, path, target, size);
}

char* realpath(const char* path, char* resolved) noexcept {
  auto [isEmbedded, file] = find(path);
  if (!isEmbedded) return REAL(realpath)(path, resolved);
  if (!file) {
    errno = ENOENT;
    return nullptr;
  }
  char name[PATH_MAX];
  normalize(path, resolved ? resolved : name);
  return resolved ? resolved : strdup(name);
}
ALSO_NAMED(__realpath_chk, realpath);

char* canonicalize_file_name(const char* path) noexcept { return realpath(path, nullptr); }

int statvfs(const char* path, struct statvfs* status) noexcept {
  auto [isEmbedded, file] = find(path);
  if (!isEmbedded) return REAL(statvfs)(path, status);
  if (!file) return failWith(ENOENT);
  if (fstatvfs(executable(), status) != 0) return -1;
  status->f_flag |= ST_RDONLY;
  return 0;
}
ALSO_NAMED(statvfs64, statvfs);

// NOLINTEND(bugprone-reserved-identifier)

} // extern "C"
