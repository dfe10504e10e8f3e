// A library that the launcher links by itself, in anonymous memory.
//
// The dynamic linker takes only files, and a process may be unable to make one, having no descriptor to spare or a
// limit on the size of files. `java` works in such a process. This does as much as the JDK's libraries and the JIT
// need: they are never unloaded, no exception passes through them, and debuggers do not see them.
#pragma once

#include "driver/launcher/Embedded.h"

#include <elf.h>

namespace jaot::embedded {

class LinkedLibrary {
public:
  /// Gives a handle for `dlsym`, from the name of a library.
  using Opener = FunctionRef<Checked<void*>(const char*)>;

  /// Maps, links and initialises it. The caller keeps other threads from linking meanwhile.
  static Checked<LinkedLibrary*> link(const EmbeddedFile& file, Opener openNeeded);
  /// The newest of those linked so far that matches, or null.
  static LinkedLibrary* find(FunctionRef<bool(const LinkedLibrary&)> matches);

  const EmbeddedFile& file() const { return file_; }
  const char* path() const { return path_.c_str(); }
  Bytes memory() const { return memory_; }
  /// As `dlsym`.
  void* lookUp(const char* name) const;

private:
  explicit LinkedLibrary(const EmbeddedFile& file) : file_(file), path_(textAt(file.path)) {}

  template <class T> T* at(uint64_t address) const { return reinterpret_cast<T*>(memory_.data() + address); }
  uint64_t valueOf(int64_t tag) const;
  template <class T> std::span<const T> tableOf(int64_t startTag, int64_t sizeTag) const {
    return {at<T>(valueOf(startTag)), valueOf(sizeTag) / sizeof(T)};
  }
  const char* stringAt(uint64_t offset) const { return at<char>(valueOf(DT_STRTAB) + offset); }

  Checked<> prepare(Opener openNeeded);
  bool mapSegments();
  bool protectSegments() const;
  void relocateRelatively() const;
  Checked<> relocate(const Elf64_Rela& relocation) const;
  Checked<void*> resolve(uint32_t symbolIndex) const;
  const char* versionNeeded(uint32_t symbolIndex) const;
  void* definitionOf(std::string_view name) const;

  struct ThreadVariable;
  static void* locate(const ThreadVariable* variable);

  const EmbeddedFile& file_;
  std::string path_;
  std::span<uint8_t> memory_;
  std::vector<Elf64_Phdr> segments_;
  std::span<const Elf64_Dyn> dynamic_;
  std::vector<void*> needed_;
  LinkedLibrary* older_ = nullptr;
};

} // namespace jaot::embedded
