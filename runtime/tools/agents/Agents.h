// Starting agents, which use the JVM Tool Interface. See docs/tools.md.
#pragma once

#include "runtime/base/Options.h"
#include "runtime/base/Result.h"

namespace jaot::agents {

/// The module of the JDK that has the agent's library; empty for any other.
std::string_view moduleOf(const AgentOption& agent);

/// Starts those that `vmOptions` name. The class library is up, and none of the program has run. As on HotSpot, an
/// agent that fails to load ends the process.
Result<> startAll();

/// Starts one in a running VM, and gives what its Agent_OnAttach returned.
Result<int> attach(const AgentOption& agent);

} // namespace jaot::agents
