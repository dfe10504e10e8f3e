#pragma once

#include "runtime/model/Class.h"

namespace jaot::jdk {

/// The classes with which the JDK's modules provide a service, loaded but not initialised. Runs Java code.
Result<std::vector<Class*>> providersOf(Class* service);

} // namespace jaot::jdk
