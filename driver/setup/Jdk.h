// The JDK whose class library jaot runs.
#pragma once

#include "frontend/support/Support.h"

namespace jaot {

/// In the folder of `jaot home`, a link to the JDK that it stands for.
constexpr std::string_view kOriginLink = "jaot-origin";

struct Jdk {
  /// An absolute path without symbolic links.
  std::string home;
  /// As in "17.0.21".
  std::string version;
  /// Where its files really lie, which for the folder of `jaot home` is elsewhere.
  std::string origin;
};

/// What `java -version` starts with.
std::string versionText(const Jdk& jdk);

/// Finds the JDK (`chosenHome` if not empty, else JAVA_HOME, else the `java` on PATH), checks that jaot supports
/// it, and makes it the VM's `host`.
Checked<Jdk> selectJdk(const std::string& chosenHome);

} // namespace jaot
