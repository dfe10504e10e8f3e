// The files that a build writes.
#pragma once

#include "driver/setup/Program.h"

namespace jaot {

struct Outputs {
  /// The last two are empty unless they were asked for.
  std::string executable, report, sbom;

  bool includes(const std::string& path) const;
};

/// Fails if one cannot be written, or would replace an input or another.
Checked<Outputs> chooseOutputs(const CommandLine& line, const Program& program);

} // namespace jaot
