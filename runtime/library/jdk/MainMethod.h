// Which method starts a program. Since 25, and as a preview in 21, it need not be public or static, nor take arguments.
#pragma once

#include "runtime/model/Class.h"

namespace jaot::jdk {

/// Whether a class that declares this method may be a main class.
bool mayBeMain(const MemberInfo& method);
/// Null if there is none. On 21 with preview features, it follows the choice that sun.launcher.LauncherHelper made.
Method* mainMethodOf(Class* mainClass);
/// Whether LauncherHelper would accept this main class without a message, so that an executable can skip it.
bool isPlainMainClass(Class* mainClass);
/// Initialises the class, and makes an instance if its main method needs one.
Result<> callMain(Class* mainClass, Array* arguments);

/// Says which release a class file needs, if that is newer than the JDK's; else empty.
std::string versionAdvice(std::string_view className, Bytes classFile);

} // namespace jaot::jdk
