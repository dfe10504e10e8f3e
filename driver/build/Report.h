// The page of `jaot build --report`.
#pragma once

#include "driver/build/Compilation.h"
#include "driver/build/ModuleChoice.h"
#include "driver/build/PackageWriter.h"
#include "driver/setup/Jdk.h"
#include "driver/setup/Progress.h"

namespace jaot {

struct BuildFacts {
  const std::string& executable;
  const Jdk& jdk;
  const ModuleChoice& modules;
  std::span<const SizedPart> sizes;
  std::span<const progress::TimedStep> steps;
  /// If there is a snapshot, it must be mapped.
  const std::optional<Compilation>& compiled;
};

Checked<std::string> reportPage(const BuildFacts& facts);

} // namespace jaot
