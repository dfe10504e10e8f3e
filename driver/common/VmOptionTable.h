// The options that set up the VM, which `jaot run` and executables share.
#pragma once

#include "driver/common/Text.h"
#include "runtime/vm/Options.h"

namespace jaot {

/// Applies options, in order, to `vmOptions`.
class VmOptionParser {
public:
  /// Applies the option that starts `words`, and returns how many of them it took.
  Checked<size_t> applyFirst(std::span<const std::string> words);
  Checked<> applyAll(std::span<const std::string> words);
  /// Applies the options in an environment variable, if it is set.
  Checked<> applyVariable(const char* name);
  /// JAVA_TOOL_OPTIONS, which every JVM reads first, and announces.
  Checked<> applyToolOptions();

  /// False after -Xshare:off.
  bool useSnapshot = true;
};

/// Splits the value of an environment variable at white space outside quotes.
Checked<Words> splitOptionVariable(const char* name, std::string_view value);

/// Sets the properties by which `java` tells the library what it launched.
void describeLaunch(std::string_view what, std::span<const std::string> arguments);

std::string helpLine(std::string usage, std::string_view description);
/// One line for each documented option.
std::string vmOptionHelp();

} // namespace jaot
