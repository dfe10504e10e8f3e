// Reading ELF files.
#pragma once

#include "frontend/support/Text.h"

#include <elf.h>

namespace jaot {

/// Empty for another kind of file.
std::span<const Elf64_Shdr> elfSections(Bytes file);
/// Null if there is none.
const Elf64_Shdr* elfSectionNamed(Bytes file, std::string_view name);
/// Empty if the file ends too soon.
Bytes elfContents(Bytes file, const Elf64_Shdr& section);

/// The bytes that identify a build; empty if there are none.
Bytes elfBuildId(Bytes file);
/// The sonames of the libraries that it needs.
Words elfDependencies(Bytes file);

} // namespace jaot
