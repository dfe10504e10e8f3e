#include "driver/common/Elf.h"

namespace jaot {
namespace {

/// Nothing if the file ends too soon.
template <class T> std::span<const T> arrayAt(Bytes file, uint64_t offset, uint64_t size) {
  if (offset > file.size() || size > file.size() - offset) return {};
  return {reinterpret_cast<const T*>(file.data() + offset), size / sizeof(T)};
}

} // namespace

std::span<const Elf64_Shdr> elfSections(Bytes file) {
  if (file.size() < sizeof(Elf64_Ehdr) || !textOf(file).starts_with(ELFMAG)) return {};
  const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(file.data());
  return arrayAt<Elf64_Shdr>(file, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
}

const Elf64_Shdr* elfSectionNamed(Bytes file, std::string_view name) {
  std::span<const Elf64_Shdr> sections = elfSections(file);
  size_t namesAt = sections.empty() ? 0 : reinterpret_cast<const Elf64_Ehdr*>(file.data())->e_shstrndx;
  if (namesAt >= sections.size()) return nullptr;
  std::string_view names = textOf(elfContents(file, sections[namesAt]));
  for (const Elf64_Shdr& section : sections)
    if (section.sh_name < names.size() && names.substr(section.sh_name).starts_with(concat(name, '\0')))
      return &section;
  return nullptr;
}

Bytes elfContents(Bytes file, const Elf64_Shdr& section) {
  return arrayAt<uint8_t>(file, section.sh_offset, section.sh_size);
}

Bytes elfBuildId(Bytes file) {
  const Elf64_Shdr* note = elfSectionNamed(file, ".note.gnu.build-id");
  return note ? elfContents(file, *note).subspan(sizeof(Elf64_Nhdr) + sizeof ELF_NOTE_GNU) : Bytes();
}

Words elfDependencies(Bytes file) {
  Words names;
  std::span<const Elf64_Shdr> sections = elfSections(file);
  for (const Elf64_Shdr& section : sections) {
    if (section.sh_type != SHT_DYNAMIC) continue;
    const Elf64_Shdr& strings = sections[section.sh_link];
    for (const Elf64_Dyn& entry : arrayAt<Elf64_Dyn>(file, section.sh_offset, section.sh_size))
      if (entry.d_tag == DT_NEEDED) names.emplace_back(textOf(file).data() + strings.sh_offset + entry.d_un.d_val);
  }
  return names;
}

} // namespace jaot
