#include "driver/common/Output.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "frontend/support/Text.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <filesystem>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace jaot {
namespace {

constexpr std::string_view kTemporaryPrefix = ".jaot-unfinished-";

/// With its final slash.
std::string folderOf(const std::string& path) {
  size_t slash = path.rfind('/');
  return slash == path.npos ? "./" : path.substr(0, slash + 1);
}

/// Removes the temporary files of writers that were killed. A running writer holds a lock on its file.
void removeAbandoned(const std::string& folder) {
  std::error_code error;
  for (std::filesystem::directory_iterator file(folder, error), end; !error && file != end; file.increment(error)) {
    if (!file->path().filename().native().starts_with(kTemporaryPrefix)) continue;
    int descriptor = open(file->path().c_str(), O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) continue;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) unlink(file->path().c_str());
    close(descriptor);
  }
}

/// Gives the descriptor and sets `path`, or gives -1 with errno set.
int makeLockedTemporary(const std::string& folder, std::string& path) {
  while (true) {
    path = concat(folder, kTemporaryPrefix, "XXXXXX");
    int descriptor = mkostemp(path.data(), O_CLOEXEC);
    if (descriptor < 0) return -1;
    flock(descriptor, LOCK_EX);
    // Until it was locked, another writer may have taken it for abandoned.
    if (access(path.c_str(), F_OK) == 0) return descriptor;
    close(descriptor);
  }
}

Checked<> writeAndRename(const std::string& path, mode_t permissions, FunctionRef<bool(int)> write) {
  mode_t mask = umask(0);
  umask(mask);
  removeAbandoned(folderOf(path));
  std::string temporary;
  int descriptor = makeLockedTemporary(folderOf(path), temporary);
  if (descriptor < 0) return systemFailure("cannot write", path);
  bool isReplaced = write(descriptor) && fchmod(descriptor, permissions & ~mask) == 0 && fsync(descriptor) == 0 &&
                    std::rename(temporary.c_str(), path.c_str()) == 0;
  Checked<> result = isReplaced ? Checked<>() : systemFailure("cannot write", path);
  if (!isReplaced) unlink(temporary.c_str());
  close(descriptor);
  return result;
}

} // namespace

Checked<> checkWritable(const std::string& path) {
  struct stat status;
  if (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode))
    return failure("cannot write ", path, ": not a regular file");
  if (access(folderOf(path).c_str(), W_OK | X_OK) != 0) return systemFailure("cannot write", path);
  return {};
}

Checked<> writeAtomically(const std::string& path, mode_t permissions, FunctionRef<bool(int)> write) {
  // Signals wait until the temporary file has been renamed or removed.
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  Checked<> result = writeAndRename(path, permissions, write);
  sigprocmask(SIG_SETMASK, &before, nullptr);
  return result;
}

Checked<> writeText(const std::string& path, std::string_view text) {
  return writeAtomically(path, DEFFILEMODE, [&](int descriptor) { return writeAll(descriptor, bytesOf(text)); });
}

} // namespace jaot
