#include "driver/inspect/SourceCompiler.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/setup/Display.h"
#include "driver/setup/ScratchFolder.h"
#include "frontend/support/Text.h"
#include "runtime/base/Options.h"

#include <algorithm>
#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace jaot {
namespace {

namespace fs = std::filesystem;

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
  int messages = TRY(makeFileInMemory());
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
  showMessages(TRY(readDescriptor(messages)));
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

Checked<std::string> compileSource(const Jdk& jdk, const std::string& file,
                                   const std::optional<std::string>& classPath) {
  std::string classes = TRY(makeScratchFolder());
  // Processors and plugins on the class path are the user's code, which must not run, so javac is told to look for
  // them in the empty folder.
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
  // javac would take a name that starts with @ for a file of arguments.
  words.push_back(file.starts_with('@') ? "./" + file : file);
  if (!TRY(runTool(std::move(words)))) return failure(file, " does not compile");
  return classes;
}

} // namespace jaot
