// These replace the one member of Debian's asmjit archive that cannot go into a shared library, because it names
// `stderr` directly. They also make its failures the VM's own.
#include "frontend/support/Support.h"

#include <asmjit/core.h>

const char* asmjit::DebugUtils::errorAsString(Error /*err*/) noexcept { return "asmjit failed"; }

void asmjit::DebugUtils::assertionFailed(const char* file, int line, const char* msg) noexcept {
  jaot::fatal(jaot::concat(file, ':', line, ": asmjit's assertion failed: ", msg));
}
