// A class file as a snapshot keeps it. Most of one is text that other classes have too, so its pool's entries are
// stored apart from its body, and equal ones only once.
#pragma once

#include "frontend/classfile/ClassFile.h"

namespace jaot {

/// Copies the `bytes` that `file` was parsed from to the snapshot's sections, and makes `file` point there.
void saveClassFile(ClassFile& file, Bytes bytes);

} // namespace jaot
