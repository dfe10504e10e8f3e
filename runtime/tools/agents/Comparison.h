// How a new class file differs from a loaded class.
#pragma once

#include "runtime/model/Class.h"

#include <jvmti.h>

namespace jaot::jvmti {

/// JVMTI_ERROR_NONE if only bodies, constants and attributes differ, as far as a redefinition allows.
jvmtiError compareStructure(const Class* klass, const ClassFile& file);

/// Null if the file has none with this one's name and descriptor.
const MethodInfo* counterpartOf(const Method& method, const ClassFile& file);

/// Whether the two have the same instructions and handlers at the same offsets. Their constants may have other indices.
bool haveEquivalentCode(const Method& method, const MethodInfo& other, const ClassFile& file);

} // namespace jaot::jvmti
