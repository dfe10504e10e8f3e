// A CycloneDX 1.5 document for an executable. It has no time and no random number, so that it is as reproducible as
// the executable.
#pragma once

#include "driver/build/ModuleChoice.h"
#include "driver/setup/Jdk.h"

#include <map>

namespace jaot {

class SbomWriter {
public:
  /// Takes the `programFiles` of a PackageWriter. This can refuse them, and so comes before the long work of a build.
  Checked<> addProgram(const std::map<std::string, std::string>& files);
  Checked<std::string> finish(const std::string& executable, const Jdk& jdk, const ModuleChoice& modules,
                              bool withJit) const;

private:
  /// As JSON.
  Words programComponents_;
};

} // namespace jaot
