// Runs a program in order to record a profile for its build.
#pragma once

#include "driver/commands/CommandLine.h"

namespace jaot {

class Training {
public:
  Training() = default;
  Training(const Training&) = delete;
  Training& operator=(const Training&) = delete;
  ~Training();

  /// Gives the path of the profile, which lasts as long as this object.
  Checked<std::string> run(CommandLine line, std::string_view arguments);

private:
  Words profiles_;
};

} // namespace jaot
