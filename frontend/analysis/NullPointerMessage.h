// The helpful message of a NullPointerException (JEP 358).
#pragma once

#include "frontend/classfile/ClassFile.h"

namespace jaot {

/// Says what the instruction at `bci` could not do, and which expression was null, in modified UTF-8. Empty if the
/// instruction dereferences nothing or calls a constructor, as it does where the program made the exception itself.
std::string describeNullPointer(const ConstantPool& pool, const MethodInfo& method, unsigned bci);

} // namespace jaot
