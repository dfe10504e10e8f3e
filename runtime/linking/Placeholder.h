// The loader that stands for all of the program's own in a build. It asks the application loader first.
//
// Its classes are verified and their lambdas linked, so that they can be compiled. Before the VM is saved, whatever
// rests on the placeholder's answers is undone, or kept as Adoption.h's list of things to confirm.
#pragma once

#include "runtime/linking/Adoption.h"

namespace jaot::placeholder {

/// Null until `create`.
Loader* loader();
Result<Loader*> create();

void noteVerified(Class* klass, ClassList loaded);
/// Links an invokedynamic of one of its classes, and records what that has loaded.
Result<> linkCallSite(Method* from, unsigned bci);
void noteHiddenClass(Class* klass);

/// Must come between the last Java code and the compiler, which would rely on what that code has initialised.
void finishLinking();

} // namespace jaot::placeholder
