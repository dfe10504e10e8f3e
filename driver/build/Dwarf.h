// Debug information for saved code, made from the positions that the runtime keeps for stack traces. So only calls have
// exact lines: any other instruction counts as part of the next call.
#pragma once

#include "runtime/code/CompiledCode.h"

#include <unordered_map>

namespace jaot {

/// Zero-ended strings, each once, as ELF and DWARF keep them.
class StringTable {
public:
  explicit StringTable(std::string start = {}) : bytes_(std::move(start)) {}

  uint32_t add(const std::string& text) {
    auto [entry, isNew] = offsets_.try_emplace(text, bytes_.size());
    if (isNew) bytes_ += text + '\0';
    return entry->second;
  }
  std::string take() { return std::move(bytes_); }

private:
  std::string bytes_;
  std::unordered_map<std::string, uint32_t> offsets_;
};

/// As a stack trace has it: "java.lang.String.charAt".
std::string debugNameOf(const Method* method);

/// The sections of DWARF 4 for the code space from `start` on, with their names.
std::vector<std::pair<std::string_view, std::string>> describeCodeInDwarf(uintptr_t start);

} // namespace jaot
