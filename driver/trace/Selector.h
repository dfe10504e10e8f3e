#pragma once

#include "driver/inspect/Input.h"

#include <functional>

namespace jaot::trace {

/// Tells, in the VM that runs the program, whether a method is to be traced.
using Selector = std::function<bool(const Method&)>;

/// The patterns mean what they do to `jaot ir`. With none, it selects the input's classes and any others that are not
/// the JDK's. Also fails if the main class does not verify. No VM may have started.
Checked<Selector> selectorOf(const Input& input, const Words& patterns);

} // namespace jaot::trace
