// The C library's functions that change a file or a folder. Embedded ones are as on a read-only file system.

#include "driver/launcher/Interposing.h"

#include <cstdio>
#include <fcntl.h>
#include <sys/time.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <utime.h>

using namespace jaot;
using namespace jaot::embedded;

namespace {

// Each gives the errno for an embedded path or descriptor, and 0 for any other.

int changing(int descriptor) { return fileOf(descriptor) ? EROFS : 0; }

int changing(const char* path, int folder = AT_FDCWD) {
  auto [isEmbedded, file] = find(path, fileOf(folder));
  return !isEmbedded ? 0 : file ? EROFS : ENOENT;
}

int creating(const char* path, int folder = AT_FDCWD) {
  auto [isEmbedded, file] = find(path, fileOf(folder));
  return !isEmbedded ? 0 : file ? EEXIST : EROFS;
}

int renaming(const char* from, const char* to, int fromFolder = AT_FDCWD, int toFolder = AT_FDCWD) {
  return creating(to, toFolder) ? EROFS : changing(from, fromFolder);
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the parameters and the arguments come in theirs
#define REFUSE(name, parameters, arguments, error)                                                                     \
  extern "C" int name parameters noexcept {                                                                            \
    int refusal = error;                                                                                               \
    return refusal ? failWith(refusal) : REAL(name) arguments;                                                         \
  }
// NOLINTEND(bugprone-macro-parentheses)

REFUSE(fchmod, (int file, mode_t mode), (file, mode), changing(file))
REFUSE(fchown, (int file, uid_t user, gid_t group), (file, user, group), changing(file))
REFUSE(futimes, (int file, const timeval times[2]), (file, times), changing(file))
REFUSE(futimens, (int file, const timespec times[2]), (file, times), changing(file))
REFUSE(fsetxattr, (int file, const char* name, const void* value, size_t size, int flags),
       (file, name, value, size, flags), changing(file))
REFUSE(fremovexattr, (int file, const char* name), (file, name), changing(file))

REFUSE(chmod, (const char* path, mode_t mode), (path, mode), changing(path))
REFUSE(fchmodat, (int folder, const char* path, mode_t mode, int flags), (folder, path, mode, flags),
       changing(path, folder))
REFUSE(chown, (const char* path, uid_t user, gid_t group), (path, user, group), changing(path))
REFUSE(lchown, (const char* path, uid_t user, gid_t group), (path, user, group), changing(path))
REFUSE(fchownat, (int folder, const char* path, uid_t user, gid_t group, int flags), (folder, path, user, group, flags),
       changing(path, folder))
REFUSE(utime, (const char* path, const utimbuf* times), (path, times), changing(path))
REFUSE(utimes, (const char* path, const timeval times[2]), (path, times), changing(path))
REFUSE(lutimes, (const char* path, const timeval times[2]), (path, times), changing(path))
REFUSE(utimensat, (int folder, const char* path, const timespec times[2], int flags), (folder, path, times, flags),
       changing(path, folder))
REFUSE(truncate, (const char* path, off_t size), (path, size), changing(path))
ALSO_NAMED(truncate64, truncate);
REFUSE(remove, (const char* path), (path), changing(path))
REFUSE(rmdir, (const char* path), (path), changing(path))
REFUSE(unlink, (const char* path), (path), changing(path))
REFUSE(unlinkat, (int folder, const char* path, int flags), (folder, path, flags), changing(path, folder))

REFUSE(mkdir, (const char* path, mode_t mode), (path, mode), creating(path))
REFUSE(mkdirat, (int folder, const char* path, mode_t mode), (folder, path, mode), creating(path, folder))
REFUSE(symlink, (const char* target, const char* path), (target, path), creating(path))
REFUSE(link, (const char* from, const char* to), (from, to), renaming(from, to))
REFUSE(rename, (const char* from, const char* to), (from, to), renaming(from, to))
REFUSE(renameat, (int fromFolder, const char* from, int toFolder, const char* to), (fromFolder, from, toFolder, to),
       renaming(from, to, fromFolder, toFolder))
