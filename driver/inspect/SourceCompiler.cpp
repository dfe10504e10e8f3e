#include "driver/inspect/SourceCompiler.h"

#include "driver/common/Messages.h"
#include "driver/common/Text.h"

#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <spawn.h>
#include <sys/wait.h>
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

Checked<int> runTool(Words words) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  // If our parent had us ignore SIGCHLD, there would be no status to wait for.
  std::signal(SIGCHLD, SIG_DFL);
  pid_t child = 0;
  int status = 0;
  errno = posix_spawn(&child, arguments[0], nullptr, nullptr, arguments.data(), environ);
  if (errno || waitpid(child, &status, 0) < 0) return systemFailure("cannot run", words[0]);
  return status;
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
  // A fixed last name keeps the random one out of whatever is printed.
  folder += "/classes";
  if (!fs::create_directory(folder, error)) return failure("cannot make ", folder, ": ", error.message());
  return folder;
}

Checked<std::string> compileSource(const Jdk& jdk, const std::string& file,
                                   const std::optional<std::string>& classPath) {
  std::string classes = TRY(makeScratchFolder());
  fs::path folder = fs::path(file).parent_path();
  // javac would read a leading @ as its own. Annotation processors are the user's code, so none may run.
  int status =
      TRY(runTool({jdk.home + "/bin/javac", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-XX:-UsePerfData",
                   "-g", "-proc:none", "-encoding", "UTF-8", "-d", classes, "-cp", classPath.value_or(classes),
                   "-sourcepath", folder.empty() ? "." : folder.string(), file.starts_with('@') ? "./" + file : file}));
  if (status != 0) return failure(file, " does not compile");
  return classes;
}

} // namespace jaot
