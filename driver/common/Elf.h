// Facts about an ELF file that the toolchain or the JDK supplied.
#pragma once

#include "driver/common/Text.h"

namespace jaot {

/// The note that identifies a build; empty if there is none.
Bytes elfBuildId(Bytes file);
/// The sonames of the libraries that it needs.
Words elfDependencies(Bytes file);

} // namespace jaot
