#include "driver/commands/Commands.h"
#include "driver/common/Messages.h"
#include "driver/trace/Trace.h"

namespace jaot {

Checked<int> traceCommand(const CommandLine& line) {
  if (line.launch.what.empty() && !line.classPath) return failure("no program to trace; see 'jaot trace --help'");
  return printTrace(TRY(openInput(line)), line);
}

} // namespace jaot
