// Giving a loaded class a new class file. See docs/tools.md.
#pragma once

#include "runtime/linking/Transformation.h"

#include <jvmti.h>

namespace jaot::jvmti {

bool isModifiable(const Class* klass);

struct Replacement {
  Class* klass;
  TransformedFile file;
};

/// Changes all of the classes or none. The caller keeps them loaded.
jvmtiError redefine(std::span<Replacement> replacements);

} // namespace jaot::jvmti
