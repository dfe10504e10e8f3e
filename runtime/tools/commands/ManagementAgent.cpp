#include "runtime/tools/commands/ManagementAgent.h"

#include "runtime/base/Options.h"
#include "runtime/java/CallByName.h"
#include "runtime/java/Exceptions.h"
#include "runtime/linking/Loading.h"
#include "runtime/tools/state/Library.h"

#include <algorithm>

namespace jaot::managementAgent {

bool isAskedFor() {
  return std::ranges::any_of(vmOptions.properties,
                             [](const auto& property) { return property.first.starts_with("com.sun.management"); });
}

Result<> start() { return call(methodNamed(TRY(agentClass()), "startAgent()", 0)); }

Result<Class*> agentClass() { return classOfModule(kModule, "jdk/internal/agent/Agent", "the JMX server"); }

} // namespace jaot::managementAgent
