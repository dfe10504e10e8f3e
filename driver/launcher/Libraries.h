// Loading the native libraries that an executable carries.
#pragma once

#include "driver/launcher/Embedded.h"

namespace jaot::embedded {

/// A new in-memory file with the same contents, for what only the kernel can do with a file. -1 on failure.
int copyToMemory(const EmbeddedFile& file);

/// `dlopen` for an embedded library.
Checked<void*> openLibrary(const EmbeddedFile& file, int flags);

/// Whether this code is in one of the JDK's libraries.
bool isCodeOfJdk(const void* address);

} // namespace jaot::embedded
