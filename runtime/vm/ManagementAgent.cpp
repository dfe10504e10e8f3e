#include "runtime/vm/ManagementAgent.h"

#include "runtime/base/Options.h"
#include "runtime/java/CallByName.h"
#include "runtime/java/Exceptions.h"
#include "runtime/linking/Loading.h"

#include <algorithm>

namespace jaot::managementAgent {

bool isAskedFor() {
  return std::ranges::any_of(vmOptions.properties,
                             [](const auto& property) { return property.first.starts_with("com.sun.management"); });
}

Result<> start() {
  constexpr std::string_view kAgent = "jdk/internal/agent/Agent";
  if (!TRY(loadClassOrNull(bootLoader(), kAgent)))
    return throwNew("java/lang/UnsupportedOperationException",
                    concat("the com.sun.management properties need --add-modules ", kModule));
  return callStaticByName<void>(kAgent, "startAgent()");
}

} // namespace jaot::managementAgent
