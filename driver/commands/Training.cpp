#include "driver/commands/Training.h"

#include "driver/commands/Commands.h"
#include "driver/common/Messages.h"
#include "driver/common/ProfileFile.h"
#include "driver/common/VmOptionTable.h"
#include "driver/setup/ChildProcess.h"
#include "driver/setup/Progress.h"
#include "driver/setup/ScratchFolder.h"

#include <sys/wait.h>
#include <unistd.h>

namespace jaot {

Checked<std::string> train(CommandLine line, std::string_view arguments) {
  line.launch.arguments = TRY(splitOptionVariable("--train", arguments));
  std::string path = TRY(makeScratchFolder()) + "/training.profile";
  progress::step("training");
  progress::clearLine();
  int status = TRY(runInChild([&] {
    vmOptions.profilePath = path;
    return reportError(runCommand(line).error());
  }));
  if (access(path.c_str(), F_OK) != 0) return failure("the training run ended without a profile");
  if (status != 0)
    printNotice(concat("jaot: the training run exited with ", WEXITSTATUS(status), "; using its profile"));
  return readProfile(path);
}

} // namespace jaot
