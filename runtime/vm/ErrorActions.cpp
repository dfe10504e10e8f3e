#include "runtime/vm/ErrorActions.h"

#include "runtime/base/ReleaseTraits.h"
#include "runtime/base/Writing.h"
#include "runtime/java/Exceptions.h"
#include "runtime/threads/Thread.h"
#include "runtime/tools/state/Flags.h"
#include "runtime/tools/state/HeapDump.h"

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace jaot::errorActions {
namespace {

constexpr int kOutOfMemoryStatus = 3;

struct Commands {
  /// The option that gave them, as it is announced.
  std::string heading;
  std::vector<std::string> lines;
} afterOutOfMemory, afterCrash;
std::string reportPath;

Commands commandsOf(std::string_view option, std::string_view text) {
  Commands commands{concat("# -XX:", option, "=\"", text, "\"\n")};
  for (size_t start = 0; (start = text.find_first_not_of("; ")) != text.npos;) {
    std::string_view line = text.substr(start, text.find(';', start) - start);
    commands.lines.push_back(expandPlaceholders(line));
    text.remove_prefix(start + line.size());
  }
  return commands;
}

/// Bypasses stdio, whose lock a stopped thread may hold.
void say(std::initializer_list<std::string_view> parts) {
  for (std::string_view part : parts)
    if (write(STDOUT_FILENO, part.data(), part.size()) < 0) return;
}

void run(const Commands& commands) {
  say({commands.heading});
  for (const std::string& line : commands.lines) {
    say({"#   Executing /bin/sh -c \"", line, "\"...\n"});
    const char* arguments[] = {"sh", "-c", line.c_str(), nullptr};
    pid_t child = 0;
    if (int error = posix_spawn(&child, "/bin/sh", nullptr, nullptr, const_cast<char**>(arguments), environ))
      say({"# The shell did not start: ", strerrordesc_np(error), "\n"});
    else
      TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
  }
}

std::string heapDumpFile() {
  std::string path = expandPlaceholders(heapDumpPath());
  std::error_code error;
  if (!path.empty() && !std::filesystem::is_directory(path, error)) return path;
  return std::filesystem::path(path) /
         concat("java_pid", getpid(), vmOptions.heapDumpGzipLevel ? ".hprof.gz" : ".hprof");
}

void onOutOfMemory(std::string_view message) {
  static std::atomic<bool> hasHappened = false;
  if (hasHappened.exchange(true)) return;
  if (vmOptions.wantsHeapDump) {
    say({"java.lang.OutOfMemoryError: ", message, "\n"});
    dumpHeapAndReport({heapDumpFile(), /*isLiveOnly=*/false, /*overwrites=*/false, vmOptions.heapDumpGzipLevel},
                      [](const std::string& line) { say({line}); });
  }
  if (!afterOutOfMemory.lines.empty()) {
    threads::stopTheWorld([&] {
      say({"#\n# java.lang.OutOfMemoryError: ", message, "\n"});
      run(afterOutOfMemory);
    });
  }
  if (vmOptions.crashesOnOutOfMemory) {
    say({"Aborting due to java.lang.OutOfMemoryError: ", message, "\n"});
    std::abort();
  }
  if (!vmOptions.exitsOnOutOfMemory) return;
  say({"Terminating due to java.lang.OutOfMemoryError: ", message, "\n"});
  if (jdk::traits().skipsExitHandlersOnOutOfMemory) _exit(kOutOfMemoryStatus);
  threads::exitProcess(kOutOfMemoryStatus);
}

} // namespace

void enable() {
  if (!vmOptions.outOfMemoryCommands.empty())
    afterOutOfMemory = commandsOf("OnOutOfMemoryError", vmOptions.outOfMemoryCommands);
  if (!vmOptions.crashCommands.empty()) afterCrash = commandsOf("OnError", vmOptions.crashCommands);
  reportPath = expandPlaceholders(vmOptions.crashReportPath);
  beforeOutOfMemoryError = onOutOfMemory;
}

const std::string& crashReportPath() { return reportPath; }

void onCrash() { run(afterCrash); }

} // namespace jaot::errorActions
