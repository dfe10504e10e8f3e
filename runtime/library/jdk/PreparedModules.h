// The modules of a module path, for a VM that boots in order to be saved and so can open no file. Another VM has
// resolved them, and this one finds them in a list. Their readers are made in the run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace jaot::jdk {

struct PreparedModule {
  std::string name;
  /// The URI at which the executable shows it.
  std::string location;
  std::vector<std::string> packages, requirements;
  /// Its module-info.class. An automatic module has none, and the rest describes it.
  std::vector<uint8_t> descriptor;
  std::string version, mainClass;
  /// Each is a service and then its providers.
  std::vector<std::vector<std::string>> services;
};

/// Set before the VM boots; null unless that is for a snapshot with a module path.
inline constinit const std::vector<PreparedModule>* preparedModules = nullptr;

} // namespace jaot::jdk
