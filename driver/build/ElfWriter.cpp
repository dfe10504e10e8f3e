#include "driver/build/ElfWriter.h"

#include "driver/build/Dwarf.h"
#include "driver/common/Elf.h"
#include "driver/common/Messages.h"

#include <algorithm>
#include <cstring>
#include <zlib.h>

namespace jaot {
namespace {

// See driver/launcher/Placeholders.ld.
constexpr std::string_view kCodeSection = ".jaot.code", kPackageSection = ".jaot.package";
/// Above all of the VM's spaces. The kernel starts the C heap after it.
constexpr uint64_t kPackageAddress = uint64_t{1} << 40;

template <class T> std::string bytesOfValue(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string compressed(std::string_view contents) {
  std::string stream(compressBound(contents.size()), 0);
  uLongf size = stream.size();
  if (compress2(reinterpret_cast<Bytef*>(stream.data()), &size, bytesOf(contents).data(), contents.size(), 5) != Z_OK)
    fatal("there is no memory to compress the debug information");
  return bytesOfValue(Elf64_Chdr{.ch_type = ELFCOMPRESS_ZLIB, .ch_size = contents.size(), .ch_addralign = 1}) +
         stream.substr(0, size);
}

class ElfWriter {
public:
  explicit ElfWriter(Bytes launcher)
      : launcher_(launcher), sections_(elfSections(launcher).begin(), elfSections(launcher).end()),
        loaded_(textOf(launcher.first(elfSectionNamed(launcher, kCodeSection)->sh_offset))) {
    for (const Elf64_Shdr& section : sections_)
      contents_.emplace_back(section.sh_flags & SHF_ALLOC ? "" : textOf(elfContents(launcher, section)));
  }

  /// Adds one for each compiled method after the launcher's own, since ELF wants local symbols before global ones.
  void addSymbols(uintptr_t codeStart) {
    size_t table = indexOf(".symtab"), names = sections_[table].sh_link;
    StringTable strings(std::move(contents_[names]));
    for (const CompiledCode* code = codeSpace::first(); code; code = code->next)
      if (code->firstAddress() >= codeStart)
        contents_[table] += bytesOfValue(Elf64_Sym{.st_name = strings.add(debugNameOf(code->method)),
                                                   .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                                                   .st_shndx = static_cast<Elf64_Section>(indexOf(kCodeSection)),
                                                   .st_value = code->firstAddress(),
                                                   .st_size = code->start + code->size - code->firstAddress()});
    contents_[names] = strings.take();
  }

  void addDebugSection(std::string_view name, std::string_view contents) {
    std::string& names = contents_[header().e_shstrndx];
    sections_.push_back({.sh_name = static_cast<Elf64_Word>(names.size()),
                         .sh_type = SHT_PROGBITS,
                         .sh_flags = SHF_COMPRESSED,
                         .sh_addralign = alignof(Elf64_Chdr)});
    names += concat(name, '\0');
    contents_.push_back(compressed(contents));
  }

  Executable finish(uintptr_t codeStart, Bytes code, const FileImage& package) {
    Executable result{.runtimeBytes = loaded_.size()};
    FileImage& image = result.image;
    // The headers at the start are filled in last.
    image.appendCopy(loaded_);
    place(kCodeSection, codeStart, code.empty() ? image.appendCopy({'\0'}, kPageSize) : image.append(code, kPageSize));
    place(kPackageSection, kPackageAddress, image.append(package, kPageSize));
    uint64_t debugStart = image.size();
    for (size_t i = 1; i < sections_.size(); ++i) {
      Elf64_Shdr& section = sections_[i];
      if (section.sh_flags & SHF_ALLOC) continue;
      Extent extent = image.appendCopy(std::move(contents_[i]), std::max<size_t>(section.sh_addralign, 1));
      section.sh_offset = extent.offset;
      section.sh_size = extent.size;
    }
    result.debugBytes = image.size() - debugStart;
    header().e_shoff = image.appendArray(std::span(sections_)).offset;
    header().e_shnum = sections_.size();
    // perf and gdb find a file's symbols by its build ID.
    Bytes id = elfBuildId(launcher_);
    bytesOfValue(image.hash()).copy(&loaded_[id.data() - launcher_.data()], id.size());
    image.replaceFirst(std::move(loaded_));
    return result;
  }

private:
  Elf64_Ehdr& header() { return *reinterpret_cast<Elf64_Ehdr*>(loaded_.data()); }
  size_t indexOf(std::string_view name) const {
    return elfSectionNamed(launcher_, name) - elfSections(launcher_).data();
  }

  void place(std::string_view name, uint64_t address, Extent extent) {
    uint64_t placeholder = elfSectionNamed(launcher_, name)->sh_addr;
    for (Elf64_Phdr& segment : std::span(reinterpret_cast<Elf64_Phdr*>(&loaded_[header().e_phoff]), header().e_phnum)) {
      if (segment.p_type != PT_LOAD || segment.p_vaddr != placeholder) continue;
      segment.p_vaddr = segment.p_paddr = address;
      segment.p_offset = extent.offset;
      segment.p_filesz = segment.p_memsz = extent.size;
    }
    Elf64_Shdr& section = sections_[indexOf(name)];
    section.sh_addr = address;
    section.sh_offset = extent.offset;
    section.sh_size = extent.size;
    section.sh_addralign = kPageSize;
  }

  Bytes launcher_;
  std::vector<Elf64_Shdr> sections_;
  /// The file up to the placeholders, and the contents of each section that is not loaded.
  std::string loaded_;
  Words contents_;
};

} // namespace

Checked<Executable> linkExecutable(Bytes launcher, Bytes code, size_t sharedCodeBytes, const FileImage& package) {
  for (std::string_view name : {kCodeSection, kPackageSection, std::string_view(".symtab")})
    if (!elfSectionNamed(launcher, name)) return failure("jaot's launcher is damaged or stripped: it has no ", name);
  ElfWriter writer(launcher);
  uintptr_t codeStart = kCodeBase + sharedCodeBytes;
  if (!code.empty()) {
    writer.addSymbols(codeStart);
    for (const auto& [name, contents] : describeCodeInDwarf(codeStart)) writer.addDebugSection(name, contents);
  }
  return writer.finish(codeStart, code.subspan(sharedCodeBytes), package);
}

bool isBuiltExecutable(Bytes file) { return elfSectionNamed(file, kPackageSection); }

} // namespace jaot
