// Which of the JDK's modules an executable carries.
#pragma once

#include "driver/setup/Program.h"

#include <set>

namespace jaot {

struct ModuleChoice {
  /// Empty for all.
  std::set<std::string, std::less<>> kept;
  Words ofProgram;

  bool keepsAll() const { return kept.empty(); }
  bool keeps(std::string_view module) const { return keepsAll() || kept.contains(module); }
  /// The modules that the class library is to know of, with commas between them; empty for all.
  std::string listed() const;
};

/// Those that the program's classes name or are likely to reach, those of --add-modules, and all that they require.
/// That option has then done its work, and is taken out of `vmOptions`. It warns of what the program may still miss.
Checked<ModuleChoice> chooseModules(const Program& program);

} // namespace jaot
