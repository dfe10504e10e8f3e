#include "driver/common/Output.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/common/Text.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace jaot {
namespace {

/// With its final slash.
std::string folderOf(const std::string& path) {
  size_t slash = path.rfind('/');
  return slash == path.npos ? "./" : path.substr(0, slash + 1);
}

Checked<> writeAndRename(const std::string& path, mode_t permissions, FunctionRef<bool(int)> write) {
  mode_t mask = umask(0);
  umask(mask);
  std::string temporary = folderOf(path) + ".jaot-XXXXXX";
  int descriptor = mkostemp(temporary.data(), O_CLOEXEC);
  if (descriptor < 0) return systemFailure("cannot write", path);
  bool written = write(descriptor) && fchmod(descriptor, permissions & ~mask) == 0 && fsync(descriptor) == 0;
  if (close(descriptor) == 0 && written && std::rename(temporary.c_str(), path.c_str()) == 0) return {};
  Error error = systemFailure("cannot write", path);
  unlink(temporary.c_str());
  return error;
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
  // An interruption waits until the temporary file is gone, one way or the other.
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
