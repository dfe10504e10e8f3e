// What every restored VM runs of the library, to start, print and exit. A build lays that out first.
#pragma once

#include "runtime/model/Class.h"

namespace jaot::jdk {

/// In the order of first use, with their overloads. It loads their classes.
std::vector<Method*> startMethods();
/// Loads those classes, and the others that such a run reads, so that it need not open the module image.
void loadStartClasses();

} // namespace jaot::jdk
