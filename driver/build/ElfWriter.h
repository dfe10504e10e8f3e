// Makes an ordinary ELF file of the launcher, with no linker: its two placeholder segments are moved and filled.
#pragma once

#include "driver/build/FileImage.h"

namespace jaot {

struct Executable {
  FileImage image;
  uint64_t runtimeBytes = 0, debugBytes = 0;
};

/// Unless `code` is empty, its snapshot must be mapped. Its start may be left to a base. The result points into
/// the arguments.
Checked<Executable> linkExecutable(Bytes launcher, Bytes code, size_t sharedCodeBytes, const FileImage& package);

bool isBuiltExecutable(Bytes file);

} // namespace jaot
