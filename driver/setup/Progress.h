// What jaot says on standard error about its own work. A terminal gets one line that is redrawn, and a log a line for
// each step. Forks share the state.
#pragma once

#include "frontend/support/Support.h"

#include <vector>

namespace jaot::progress {

enum class Audience : uint8_t { Nobody, Terminal, TerminalOrLog };
void tell(Audience audience);

/// A line that stays.
void notice(std::string_view text);
/// Ends the step before, if its title is another. `total` is 0 where the amount of work is not known.
void step(std::string_view title, size_t done = 0, size_t total = 0);
/// Makes way for other output.
void clearLine();

struct TimedStep {
  std::string title;
  double seconds;
};
/// Ends the last step, and gives all so far.
std::vector<TimedStep> finish();

} // namespace jaot::progress
