#include "driver/build/Notices.h"
#include "driver/commands/Commands.h"
#include "driver/setup/Display.h"

namespace jaot {

Checked<int> licensesCommand(const CommandLine& /*line*/) {
  TRY(printOutput(TRY(noticesOfJaot())));
  return 0;
}

} // namespace jaot
