// Prepared classes in a run that starts with an agent, which must see each class as it is loaded, and may change it.
//
// They are taken out of their loader, and out of each other's constant pools, and their saved code is set aside. The
// loader then loads as it would on HotSpot. A class that comes out of that unchanged is the prepared one again. A
// method that gets warm takes its saved code back, if every class that the code may use is the prepared one.
#pragma once

#include "runtime/linking/Loading.h"

namespace jaot::withholding {

/// Does nothing once `noteProgramStart` has been called.
void start();
/// Code of the program may run from now on.
void noteProgramStart();

bool isWithheld(const Class* klass);

/// The prepared class for this definition, now in its loader again; null if there is none that fits.
Result<Class*> readmit(const Definition& definition);

/// True if the method has got its saved code back. It may load classes, and leaves no exception pending.
bool reviveCodeOf(Method* method);

} // namespace jaot::withholding
