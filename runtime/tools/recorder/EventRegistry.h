// The program's classes of events.
//
// HotSpot adds a call of FlightRecorder.register to the initialiser of each, which starts much of jdk.jfr in a program
// that never records. Here a class is registered only once the recorder exists, or is asked about it.
#pragma once

#include "runtime/base/Result.h"
#include "runtime/model/Class.h"

namespace jaot::recorder::eventClasses {

/// Registers those that have been initialised, and from now on each other as that happens.
Result<> registerAll();

/// A java.util.List of those that have been initialised.
Result<Object*> list();

/// The object in which the library keeps a class's settings, or null.
Result<Object*> configurationOf(Mirror* mirror);
bool setConfiguration(Mirror* mirror, Object* configuration);

/// A number that no type of the JDK has.
int64_t typeIdOfClass(Mirror* mirror);

/// Has the library write the methods of events or, on JDK 17, add events to its own classes.
Result<> instrument(Array* mirrors);
bool isInstrumented(Mirror* mirror);

} // namespace jaot::recorder::eventClasses
