#include "driver/inspect/SourceCompiler.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/common/Text.h"
#include "driver/inspect/Display.h"
#include "runtime/vm/Options.h"

#include <algorithm>
#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <spawn.h>
#include <sys/mman.h>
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

/// javac's messages quote the source. It counts a tab as one column when it points at an error.
void showMessages(std::string messages) {
  std::ranges::replace(messages, '\t', ' ');
  for (const std::string& line : splitAt(messages, '\n'))
    if (!line.empty()) printNotice(displayText(line));
}

/// Gives whether the tool succeeded.
Checked<bool> runTool(Words words) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  int messages = memfd_create("jaot-messages", MFD_CLOEXEC);
  if (messages < 0) return systemFailure("cannot make", "a file in memory");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream : {STDOUT_FILENO, STDERR_FILENO}) posix_spawn_file_actions_adddup2(&actions, messages, stream);
  // If our parent had us ignore SIGCHLD, there would be no status to wait for.
  std::signal(SIGCHLD, SIG_DFL);
  pid_t child = 0;
  int status = 0, error = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error || waitpid(child, &status, 0) < 0) return systemFailure("cannot run", words[0]);
  showMessages(TRY(readFile(concat("/proc/self/fd/", messages))));
  close(messages);
  return status == 0;
}

/// The root of the file's package if it lies in that package's folder, and else its own folder.
Checked<std::string> sourceRootOf(const std::string& file) {
  std::string source = TRY(readFile(file)), package;
  std::error_code error;
  fs::path folder = fs::absolute(file, error).lexically_normal().parent_path();
  for (fs::path root = folder; root.has_filename(); root = root.parent_path()) {
    package = concat(root.filename().native(), package.empty() ? "" : ".", package);
    if (source.find(concat("package ", package, ';')) != source.npos) return root.parent_path().string();
  }
  return folder.string();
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
  // Processors and plugins on the class path are the user's code, so javac looks for them in the empty folder.
  Words words{jdk.home + "/bin/javac",
              "-J-XX:TieredStopAtLevel=1",
              "-J-XX:+UseSerialGC",
              "-J-XX:-UsePerfData",
              "-g",
              "-proc:none",
              "-processorpath",
              classes,
              "-encoding",
              "UTF-8",
              "-d",
              classes,
              "-cp",
              classPath.value_or(classes),
              "-sourcepath",
              TRY(sourceRootOf(file))};
  if (vmOptions.previewEnabled)
    words.insert(words.end(), {"--enable-preview", "--source", splitAt(jdk.version, '.')[0]});
  // javac would read a leading @ as its own.
  words.push_back(file.starts_with('@') ? "./" + file : file);
  if (!TRY(runTool(std::move(words)))) return failure(file, " does not compile");
  return classes;
}

} // namespace jaot
