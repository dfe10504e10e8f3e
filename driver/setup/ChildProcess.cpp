#include "driver/setup/ChildProcess.h"

#include "driver/common/Messages.h"

#include <csignal>
#include <cstdio>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace jaot {

Checked<int> runInChild(FunctionRef<int()> work) {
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
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) return systemFailure("cannot run", "a child process");
  return status;
}

} // namespace jaot
