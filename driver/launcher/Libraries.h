// Loading the native libraries that an executable carries.
#pragma once

#include "driver/launcher/Embedded.h"

namespace jaot::embedded {

/// A new in-memory file with the same contents, for what only the kernel can do with a file. -1 on failure.
int copyToMemory(const EmbeddedFile& file);

/// `dlopen` for an embedded library.
void* openLibrary(const EmbeddedFile& file, int flags);
/// The embedded path of a library that the dynamic linker knows by this path; the same path for any other.
const char* libraryPath(const char* loadedPath);

} // namespace jaot::embedded
