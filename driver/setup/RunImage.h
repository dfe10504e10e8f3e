// The saved VM from which `jaot run` starts a program that it has seen. It has only baseline code, so that it is made
// in about a second.
#pragma once

#include "driver/setup/Program.h"
#include "driver/setup/RunNotes.h"

namespace jaot {

/// Within `withBuildVm`: prepares the classes and compiles the methods that the notes name.
Checked<> prepareForRuns(const Program& program, const RunNotes& notes);

} // namespace jaot
