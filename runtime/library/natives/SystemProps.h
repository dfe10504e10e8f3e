// The system properties that the VM gives the class library.
#pragma once

#include "runtime/base/Options.h"
#include "runtime/model/Class.h"

namespace jaot {

constexpr std::string_view kRawPropertiesClass = "jdk/internal/util/SystemProps$Raw";

constexpr std::string_view kVmName = "jaot 64-Bit VM";
inline std::string vmVersion() { return concat(host.release); }
/// "mixed mode" and so on.
std::string_view modeDescription(ExecutionMode mode);

/// What those properties say about one process.
struct ProcessSettings {
  std::string_view javaHome;
  /// LD_LIBRARY_PATH, or null.
  const char* libraryPath;
  ExecutionMode mode;
  std::span<const std::pair<std::string, std::string>> properties;
};

/// Keys and values in turn. A later one wins.
Result<Array*> vmPropertiesOf(const ProcessSettings& process);

} // namespace jaot
