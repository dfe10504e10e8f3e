// A class file as a snapshot keeps it. Most of one is text that other classes have too, so its pool's entries are
// stored apart from its body, and equal ones only once.
#pragma once

#include "runtime/model/RuntimePool.h"

namespace jaot {

/// As `copyClassFile`, into the snapshot's sections. If the module image has these very bytes, the class is abridged.
RuntimePool* saveClassFile(ClassFile& file, Bytes bytes, bool isInImage);

} // namespace jaot
