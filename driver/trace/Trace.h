#pragma once

#include "driver/inspect/Input.h"

namespace jaot {

struct PlayableRun {
  /// The document of `jaot trace --json`, and the events of trace/Lives.h.
  std::string trace, lives;
};

/// Runs the program in a child process, with its output shown, until its steps are recorded and the JIT has had a
/// moment. No VM may have started.
Checked<PlayableRun> recordForPage(const Input& input, const CommandLine& line);
/// Runs the program and prints its steps, as text or as that document. Gives its exit status.
Checked<int> printTrace(const Input& input, const CommandLine& line);

} // namespace jaot
