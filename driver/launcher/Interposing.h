// The launcher defines some of the C library's functions, so that native libraries see the embedded
// files. Each passes any other file on to the real function.
#pragma once

#include "driver/launcher/Embedded.h"

#include <atomic>
#include <cerrno>
#include <dlfcn.h>

/// The C library's own function of this name.
#define REAL(name)                                                                                                     \
  ([] {                                                                                                                \
    static constinit std::atomic<void*> address = nullptr;                                                             \
    if (!address.load(std::memory_order_relaxed)) address = dlsym(RTLD_NEXT, #name);                                   \
    return reinterpret_cast<decltype(&::name)>(address.load(std::memory_order_relaxed));                               \
  }())

/// Exports `name` as another name of `target`. With 64-bit offsets the two take the same arguments.
#define ALSO_NAMED(name, target) asm(".globl " #name "\n.type " #name ", @function\n.set " #name ", " #target)

namespace jaot::embedded {

inline int failWith(int error) {
  errno = error;
  return -1;
}

/// Opens a descriptor that stands for the file or folder; `flags` are those of `open`.
int openDescriptor(const EmbeddedFile& file, int flags);
/// Makes such a descriptor one of a real copy of its file, for code that the wrappers cannot serve. Any other
/// descriptor stays as it is. False, with errno set, on failure.
bool replaceWithCopy(int descriptor);
/// The file that a descriptor stands for, or null.
const EmbeddedFile* fileOf(int descriptor);

} // namespace jaot::embedded
