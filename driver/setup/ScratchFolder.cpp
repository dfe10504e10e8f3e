#include "driver/setup/ScratchFolder.h"

#include "driver/common/Messages.h"

#include <fcntl.h>
#include <filesystem>
#include <unistd.h>

namespace jaot {
namespace {

namespace fs = std::filesystem;

/// Standard input reaches its end when the last process that holds the pipe has gone.
[[noreturn]] void removeAfterEnd(int pipeEnd, const std::string& folder) {
  setsid();
  dup2(pipeEnd, STDIN_FILENO);
  closefrom(STDOUT_FILENO);
  char byte = 0;
  while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR) {
  }
  std::error_code error;
  fs::remove_all(folder, error);
  _exit(0);
}

} // namespace

Checked<std::string> makeScratchFolder() {
  std::error_code error;
  std::string folder = fs::temp_directory_path(error) / "jaot-XXXXXX";
  if (error) return failure("cannot use the temporary folder: ", error.message());
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0 || !mkdtemp(folder.data())) return systemFailure("cannot make", folder);
  pid_t child = fork();
  if (child == 0) removeAfterEnd(ends[0], folder);
  if (child < 0) return systemFailure("cannot run", "a child process");
  close(ends[0]);
  // The last part of the path is fixed, so that output which names the folder is the same on every run.
  folder += "/classes";
  if (!fs::create_directory(folder, error)) return failure("cannot make ", folder, ": ", error.message());
  return folder;
}

} // namespace jaot
