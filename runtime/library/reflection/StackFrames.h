// The objects in which a StackWalker shows frames.
#pragma once

#include "runtime/frames/Stack.h"

namespace jaot {

/// Fills a java.lang.StackFrameInfo.
Result<> fillFrameInfo(Object* info, JavaFrame frame);
/// Fills a java.lang.ClassFrameInfo, where the library has those.
void fillClassFrameInfo(Object* info, const Method* method);
/// Adds the method's name and type to a filled StackFrameInfo.
Result<> expandFrameInfo(Object* info);
JavaFrame frameOfInfo(Object* info);

} // namespace jaot
