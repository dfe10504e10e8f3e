// The JDK's JMX server, which the com.sun.management properties start.
#pragma once

#include "runtime/base/Result.h"
#include "runtime/model/Class.h"

namespace jaot::managementAgent {

constexpr std::string_view kModule = "jdk.management.agent";

/// Whether `vmOptions` have such a property.
bool isAskedFor();
/// The JDK's agent reads the properties, and throws if they are wrong.
Result<> start();
Result<Class*> agentClass();

} // namespace jaot::managementAgent
