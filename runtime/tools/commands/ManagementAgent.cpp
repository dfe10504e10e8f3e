#include "runtime/tools/commands/ManagementAgent.h"

#include "runtime/base/Options.h"
#include "runtime/java/CallByName.h"
#include "runtime/java/Exceptions.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/Modules.h"
#include "runtime/tools/state/Library.h"

#include <algorithm>

namespace jaot::managementAgent {

constexpr std::string_view kPurpose = "the JMX server";

bool isAskedFor() {
  return std::ranges::any_of(vmOptions.properties,
                             [](const auto& property) { return property.first.starts_with("com.sun.management"); });
}

Result<> start() {
  bool isLimited = !launchProperty("jdk.module.limitmods").empty();
  if (isLimited && moduleNameOfPackage(bootLoader(), "java/lang/management").empty())
    return throwForLackOf(kModule, kPurpose);
  return call(methodNamed(TRY(agentClass()), "startAgent()", 0));
}

Result<Class*> agentClass() { return classOfModule(kModule, "jdk/internal/agent/Agent", kPurpose); }

} // namespace jaot::managementAgent
