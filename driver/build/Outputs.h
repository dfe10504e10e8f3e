// The files that a build writes.
#pragma once

#include "driver/setup/Program.h"

namespace jaot {

struct Outputs {
  /// All but the first are empty unless they were asked for.
  std::string executable, report, sbom, base;

  bool includes(const std::string& path) const;
};

/// Fails if one cannot be written, or would replace an input or another.
Checked<Outputs> chooseOutputs(const CommandLine& line, const Program& program, const Words& profiles);

} // namespace jaot
