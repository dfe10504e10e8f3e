// The options that set up the VM, which `jaot run` and executables share.
#pragma once

#include "driver/common/OptionInfo.h"
#include "runtime/vm/Vm.h"

namespace jaot {

/// How the library learns of -Xbootclasspath/a.
constexpr std::string_view kBootPathProperty = "jdk.boot.class.path.append";

/// Applies options, in order, to `vmOptions`.
class VmOptionParser {
public:
  /// Applies the option that starts `words`, and returns how many of them it took. `otherNames` gives what else a
  /// mistyped one may have meant.
  Checked<size_t>
  applyFirst(std::span<const std::string> words, FunctionRef<Words()> otherNames = [] { return Words(); });
  Checked<> applyAll(std::span<const std::string> words);
  /// Applies the options in an environment variable, if it is set and the process is not set-uid.
  Checked<> applyVariable(const char* name);
  // The two variables that HotSpot reads before and after all other options.
  Checked<> applyToolOptions() { return applyAnnounced("JAVA_TOOL_OPTIONS"); }
  Checked<> applyOverridingOptions() { return applyAnnounced("_JAVA_OPTIONS"); }

  /// False after -Xshare:off.
  bool useSnapshot = true;
  /// True after -XX:+IgnoreUnrecognizedVMOptions.
  bool ignoresUnknownFlags = false;
  /// What a caller of JNI_CreateJavaVM may ask for: the same for all options that start with -X or _.
  bool ignoresUnknownExtensions = false;
  /// Whether the boot loader can be given jars, which takes a reader of them that only `jaot run` has.
  bool acceptsBootPaths = false;

private:
  Checked<> applyAnnounced(const char* name);
};

/// Splits the value of an environment variable at white space outside quotes.
Checked<Words> splitOptionVariable(const char* name, std::string_view value);

/// Sets the properties by which `java` tells the library what it launched.
void describeLaunch(const Launch& launch, std::string_view classPath);

/// Has the class library boot with only these modules, which have commas between them.
void limitModules(std::string_view modules);

std::vector<OptionInfo> describeVmOptions();

} // namespace jaot
