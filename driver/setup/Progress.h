// What jaot says on standard error about its own work. A terminal gets one line that is redrawn, and a log a line for
// each step. Forks share the state.
#pragma once

#include "frontend/support/Support.h"

#include <vector>

namespace jaot::progress {

enum class Audience : uint8_t { Nobody, Terminal, TerminalOrLog };
void tell(Audience audience);

/// Prints a line that is not redrawn.
void notice(std::string_view text);
/// Starts a step, or updates the current one if it has this title. `total` is 0 where the amount of work is not known.
void step(std::string_view title, size_t done = 0, size_t total = 0);
/// Erases the redrawn line, before other output.
void clearLine();

struct TimedStep {
  std::string title;
  double seconds;
};
/// Ends the last step, and gives all steps so far.
std::vector<TimedStep> finish();

} // namespace jaot::progress
