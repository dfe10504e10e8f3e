// A Method, Constructor or Field keeps its annotations as bytes, and looks their constants up in the class's pool when
// it is first asked for them. Frameworks keep such objects for good, and so past a redefinition.
#pragma once

#include "runtime/base/Result.h"
#include "runtime/model/Class.h"

namespace jaot::jvmti {

/// Whether such bytes would mean something else with the pool of this file.
bool renumbersAnnotations(const Class* klass, const ClassFile& file);

/// Gives those objects the bytes of their classes' present files. It walks the heap.
Result<> refreshAnnotations(std::span<Class* const> classes);

} // namespace jaot::jvmti
