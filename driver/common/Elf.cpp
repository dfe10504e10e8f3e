#include "driver/common/Elf.h"

#include <elf.h>

namespace jaot {
namespace {

/// Nothing if the file ends too soon.
template <class T> std::span<const T> arrayAt(Bytes file, uint64_t offset, uint64_t size) {
  if (offset > file.size() || size > file.size() - offset) return {};
  return {reinterpret_cast<const T*>(file.data() + offset), size / sizeof(T)};
}

std::span<const Elf64_Shdr> sectionsOf(Bytes file) {
  if (file.size() < sizeof(Elf64_Ehdr) || !textOf(file).starts_with(ELFMAG)) return {};
  const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(file.data());
  return arrayAt<Elf64_Shdr>(file, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
}

} // namespace

Bytes elfBuildId(Bytes file) {
  for (const Elf64_Shdr& section : sectionsOf(file)) {
    if (section.sh_type != SHT_NOTE) continue;
    auto notes = arrayAt<Elf64_Nhdr>(file, section.sh_offset, section.sh_size);
    if (!notes.empty() && notes[0].n_type == NT_GNU_BUILD_ID) return file.subspan(section.sh_offset, section.sh_size);
  }
  return {};
}

Words elfDependencies(Bytes file) {
  Words names;
  std::span<const Elf64_Shdr> sections = sectionsOf(file);
  for (const Elf64_Shdr& section : sections) {
    if (section.sh_type != SHT_DYNAMIC) continue;
    const Elf64_Shdr& strings = sections[section.sh_link];
    for (const Elf64_Dyn& entry : arrayAt<Elf64_Dyn>(file, section.sh_offset, section.sh_size))
      if (entry.d_tag == DT_NEEDED) names.emplace_back(textOf(file).data() + strings.sh_offset + entry.d_un.d_val);
  }
  return names;
}

} // namespace jaot
