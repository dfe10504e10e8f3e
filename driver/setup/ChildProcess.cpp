#include "driver/setup/ChildProcess.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"

#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace jaot {

Checked<int> runInChild(FunctionRef<int()> work, FunctionRef<void()> meanwhile) {
  // If our parent had us ignore SIGCHLD, there would be no status to wait for.
  std::signal(SIGCHLD, SIG_DFL);
  std::fflush(nullptr);
  pid_t parent = getpid(), child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int code = getppid() == parent ? work() : kFailureExit;
    std::fflush(nullptr);
    _exit(code);
  }
  if (child > 0) meanwhile();
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) return systemFailure("cannot run", "a child process");
  return status;
}

Checked<std::string> askChild(FunctionRef<int(Answer)> work) {
  constexpr char kSuccess = '+', kFailure = '-';
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return systemFailure("cannot make", "a pipe");
  auto send = [&](Checked<std::string> answer) {
    writeAll(ends[1], bytesOf(answer.ok() ? kSuccess + *answer : kFailure + answer.error().message));
  };
  Checked<std::string> answer = std::string();
  Checked<int> status = runInChild([&] { return work(send); },
                                   [&] {
                                     close(std::exchange(ends[1], -1));
                                     answer = readDescriptor(ends[0]);
                                   });
  for (int end : ends) close(end);
  std::string text = TRY(std::move(answer));
  if (TRY(std::move(status)) != 0 || text.empty()) return failure("cannot load the program");
  if (text[0] == kFailure) return Error{text.substr(1)};
  return text.substr(1);
}

} // namespace jaot
