// The formats are those of the System V ABI, with GNU's hash table and versions.
#include "driver/launcher/LinkedLibrary.h"

#include "driver/common/Messages.h"
#include "driver/launcher/Unpacking.h"
#include "runtime/arch/MachineCode.h"
#include "runtime/memory/Layout.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <dlfcn.h>
#include <map>
#include <sys/mman.h>
#include <unistd.h>

namespace jaot::embedded {
namespace {

constinit std::atomic<LinkedLibrary*> newest = nullptr;

template <class T> bool readInto(const EmbeddedFile& file, size_t position, std::span<T> target) {
  return readContents(file, position, {reinterpret_cast<uint8_t*>(target.data()), target.size_bytes()});
}

template <class T> const T* advanced(const void* record, uint32_t bytes) {
  return reinterpret_cast<const T*>(static_cast<const char*>(record) + bytes);
}

} // namespace

/// What code passes to __tls_get_addr.
struct LinkedLibrary::ThreadVariable {
  const LinkedLibrary* library;
  uint64_t offset;
};

TLS_GET_ADDR_ATTRIBUTES void* LinkedLibrary::locate(const ThreadVariable* variable) {
  static thread_local std::map<const LinkedLibrary*, std::vector<uint8_t>> blocks;
  const LinkedLibrary& library = *variable->library;
  const Elf64_Phdr& image = *std::ranges::find(library.segments_, PT_TLS, &Elf64_Phdr::p_type);
  auto [entry, isNew] = blocks.try_emplace(&library, image.p_memsz + image.p_align);
  auto* block = reinterpret_cast<uint8_t*>(alignUp(reinterpret_cast<uintptr_t>(entry->second.data()), image.p_align));
  if (isNew) std::memcpy(block, library.at<void>(image.p_vaddr), image.p_filesz);
  return block + variable->offset;
}

Checked<LinkedLibrary*> LinkedLibrary::link(const EmbeddedFile& file, Opener openNeeded) {
  auto* library = new LinkedLibrary(file);
  if (Checked<> prepared = library->prepare(openNeeded); !prepared.ok()) {
    if (!library->memory_.empty()) munmap(library->memory_.data(), library->memory_.size());
    delete library;
    return prepared.error();
  }
  library->older_ = newest;
  newest = library;
  using Initializer = void (*)(int, char**, char**);
  if (uint64_t first = library->valueOf(DT_INIT)) library->at<void()>(first)();
  for (Initializer initializer : library->tableOf<Initializer>(DT_INIT_ARRAY, DT_INIT_ARRAYSZ))
    initializer(0, nullptr, environ);
  return library;
}

LinkedLibrary* LinkedLibrary::find(FunctionRef<bool(const LinkedLibrary&)> matches) {
  LinkedLibrary* library = newest;
  while (library && !matches(*library)) library = library->older_;
  return library;
}

uint64_t LinkedLibrary::valueOf(int64_t tag) const {
  auto entry = std::ranges::find(dynamic_, tag, &Elf64_Dyn::d_tag);
  return entry == dynamic_.end() ? 0 : entry->d_un.d_val;
}

Checked<> LinkedLibrary::prepare(Opener openNeeded) {
  if (!mapSegments()) return systemFailure("cannot map", path_);
  if (!valueOf(DT_GNU_HASH)) return failure("cannot link ", path_, ": it has no GNU hash table");
  for (const Elf64_Dyn& entry : dynamic_)
    if (entry.d_tag == DT_NEEDED) needed_.push_back(TRY(openNeeded(stringAt(entry.d_un.d_val))));
  relocateRelatively();
  for (auto table : {tableOf<Elf64_Rela>(DT_RELA, DT_RELASZ), tableOf<Elf64_Rela>(DT_JMPREL, DT_PLTRELSZ)})
    for (const Elf64_Rela& relocation : table) TRY(relocate(relocation));
  if (!protectSegments()) return systemFailure("cannot map", path_);
  return {};
}

bool LinkedLibrary::mapSegments() {
  Elf64_Ehdr header{};
  if (!readInto(file_, 0, std::span(&header, 1))) return false;
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_type != ET_DYN) return errno = ENOEXEC, false;
  segments_.resize(header.e_phnum);
  if (!readInto(file_, header.e_phoff, std::span(segments_))) return false;
  size_t size = 0;
  for (const Elf64_Phdr& segment : segments_)
    if (segment.p_type == PT_LOAD) size = std::max(size, alignUp(segment.p_vaddr + segment.p_memsz, kPageSize));
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return false;
  memory_ = {static_cast<uint8_t*>(start), size};
  return std::ranges::all_of(segments_, [&](const Elf64_Phdr& segment) {
    if (segment.p_type == PT_DYNAMIC) dynamic_ = {at<Elf64_Dyn>(segment.p_vaddr), segment.p_filesz / sizeof(Elf64_Dyn)};
    return segment.p_type != PT_LOAD ||
           readInto(file_, segment.p_offset, memory_.subspan(segment.p_vaddr, segment.p_filesz));
  });
}

bool LinkedLibrary::protectSegments() const {
  return std::ranges::all_of(segments_, [&](const Elf64_Phdr& segment) {
    uint64_t start = segment.p_vaddr & -kPageSize, end = segment.p_vaddr + segment.p_memsz;
    if (segment.p_type == PT_GNU_RELRO) return mprotect(at<void>(start), (end & -kPageSize) - start, PROT_READ) == 0;
    if (segment.p_type != PT_LOAD || segment.p_flags & PF_W) return true;
    return mprotect(at<void>(start), end - start, PROT_READ | (segment.p_flags & PF_X ? PROT_EXEC : 0)) == 0;
  });
}

/// An even entry is an address, and an odd one has a bit for each of the 63 words that come next.
void LinkedLibrary::relocateRelatively() const {
  auto base = reinterpret_cast<uint64_t>(memory_.data());
  uint64_t* next = nullptr;
  for (uint64_t entry : tableOf<uint64_t>(DT_RELR, DT_RELRSZ)) {
    if (entry % 2 == 0) {
      next = at<uint64_t>(entry);
      *next++ += base;
      continue;
    }
    for (unsigned bit = 1; bit < 64; ++bit, ++next)
      if (entry >> bit & 1) *next += base;
  }
}

Checked<> LinkedLibrary::relocate(const Elf64_Rela& relocation) const {
  uint32_t index = ELF64_R_SYM(relocation.r_info), type = ELF64_R_TYPE(relocation.r_info);
  const Elf64_Sym& symbol = at<Elf64_Sym>(valueOf(DT_SYMTAB))[index];
  auto store = [&](const void* address) -> Checked<> {
    *at<uint64_t>(relocation.r_offset) = reinterpret_cast<uint64_t>(address) + relocation.r_addend;
    return {};
  };
  bool isOwn = index == 0 || symbol.st_shndx != SHN_UNDEF;
  if (type == processor::kRelocateNothing) return {};
  if (type == processor::kRelocateToBase) return store(memory_.data());
  if (processor::relocatesToSymbol(type)) return store(TRY(resolve(index)));
  if (type == processor::kRelocateToTlsModule && isOwn) return store(this);
  if (type == processor::kRelocateToTlsOffset && isOwn) return store(reinterpret_cast<void*>(symbol.st_value));
  // The launcher's thread-locals lie at the same distance from every thread's pointer.
  if (void* variable =
          type == processor::kRelocateToThreadOffset ? dlsym(RTLD_DEFAULT, stringAt(symbol.st_name)) : nullptr)
    return store(static_cast<char*>(variable) - reinterpret_cast<uintptr_t>(__builtin_thread_pointer()));
  return failure("cannot link ", path_, " without a file: it has a relocation of type ", type);
}

Checked<void*> LinkedLibrary::resolve(uint32_t symbolIndex) const {
  const Elf64_Sym& symbol = at<Elf64_Sym>(valueOf(DT_SYMTAB))[symbolIndex];
  const char* name = stringAt(symbol.st_name);
  if (name == std::string_view("__tls_get_addr")) return reinterpret_cast<void*>(locate);
  void* address = dlsym(RTLD_DEFAULT, name);
  // The launcher's wrappers have no symbol versions, and replace every version.
  bool isLaunchers = address && reinterpret_cast<uintptr_t>(address) < kCodeBase;
  if (const char* version = isLaunchers ? nullptr : versionNeeded(symbolIndex))
    if (void* exact = dlvsym(RTLD_DEFAULT, name, version)) address = exact;
  if (!address) address = lookUp(name);
  // Some of java.desktop's libraries need another without saying so.
  if (!address) find([&](const LinkedLibrary& other) { return (address = other.definitionOf(name)) != nullptr; });
  if (!address && ELF64_ST_BIND(symbol.st_info) != STB_WEAK) return failure(path_, ": undefined symbol: ", name);
  return address;
}

const char* LinkedLibrary::versionNeeded(uint32_t symbolIndex) const {
  if (!valueOf(DT_VERNEED)) return nullptr;
  Elf64_Versym wanted = at<Elf64_Versym>(valueOf(DT_VERSYM))[symbolIndex];
  const Elf64_Verneed* file = at<Elf64_Verneed>(valueOf(DT_VERNEED));
  for (uint64_t files = valueOf(DT_VERNEEDNUM); files-- > 0; file = advanced<Elf64_Verneed>(file, file->vn_next)) {
    const auto* version = advanced<Elf64_Vernaux>(file, file->vn_aux);
    for (unsigned count = file->vn_cnt; count-- > 0; version = advanced<Elf64_Vernaux>(version, version->vna_next))
      if (version->vna_other == wanted) return stringAt(version->vna_name);
  }
  return nullptr;
}

void* LinkedLibrary::definitionOf(std::string_view name) const {
  struct HashTable {
    uint32_t bucketCount, firstSymbol, filterWords, filterShift;
  };
  const auto* table = at<HashTable>(valueOf(DT_GNU_HASH));
  const auto* buckets = advanced<uint32_t>(table + 1, table->filterWords * sizeof(uint64_t));
  const uint32_t* chains = buckets + table->bucketCount;
  uint32_t hash = 5381;
  for (uint8_t letter : name) hash = hash * 33 + letter;
  for (uint32_t index = buckets[hash % table->bucketCount]; index != 0; ++index) {
    const Elf64_Sym& symbol = at<Elf64_Sym>(valueOf(DT_SYMTAB))[index];
    if (symbol.st_shndx != SHN_UNDEF && name == stringAt(symbol.st_name)) return at<void>(symbol.st_value);
    // The last of a chain is marked.
    if (chains[index - table->firstSymbol] & 1) break;
  }
  return nullptr;
}

void* LinkedLibrary::lookUp(const char* name) const {
  void* address = definitionOf(name);
  for (auto other = needed_.begin(); !address && other != needed_.end(); ++other) address = dlsym(*other, name);
  return address;
}

} // namespace jaot::embedded
