// Class hierarchy analysis: what the classes loaded so far have in common, for compilers to assume.
#pragma once

#include "runtime/model/Class.h"

namespace jaot {

/// Adds a class to the `concreteClasses` of its supertypes and to the `targets` of their methods, and withdraws the
/// code that assumed otherwise. It comes before any code can name the class. May be a safepoint.
void addToHierarchy(Class* klass);

} // namespace jaot
