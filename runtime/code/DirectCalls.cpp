#include "runtime/code/DirectCalls.h"

#include "runtime/memory/Sections.h"
#include "runtime/model/MetadataOwner.h"

namespace jaot::directCalls {
namespace {

/// Only a build's one VM thread uses it.
[[clang::no_destroy]] constinit std::vector<uintptr_t> operands;

} // namespace

void addGate(CompiledCode* code) {
  // The flags lie together, so that testing them takes few lines of the cache, and among pages that every run maps.
  constexpr size_t kFlagsAtOnce = 1024;
  static constinit std::span<bool> unused;
  if (unused.empty())
    unused = arenaFor(code->method->holder->owner->arena, MetadataSection::MethodData).makeArray<bool>(kFlagsAtOnce);
  code->isBypassed = unused.data();
  unused = unused.subspan(1);
  uintptr_t gate = code->firstAddress();
  processor::writeGate(codeSpace::writableAt(gate), gate, code->isBypassed, offsetof(Method, entry));
}

void noteOperand(uintptr_t address) { operands.push_back(address); }

void bind() {
  for (uintptr_t operand : std::exchange(operands, {})) {
    uintptr_t entry = processor::wordCalledThrough(operand);
    if (!entry) continue;
    const CompiledCode* code = reinterpret_cast<const Method*>(entry - offsetof(Method, entry))->compiled;
    if (code && code->isBypassed)
      processor::callGateDirectly(codeSpace::writableAt(operand), operand, code->firstAddress());
  }
}

} // namespace jaot::directCalls
