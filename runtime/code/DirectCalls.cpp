#include "runtime/code/DirectCalls.h"

namespace jaot::directCalls {
namespace {

/// Only a build's one VM thread uses it.
[[clang::no_destroy]] constinit std::vector<uintptr_t> operands;

} // namespace

void addGate(CompiledCode* code) {
  // The flags lie together, so that testing them takes few lines of the cache.
  static constinit std::span<bool> unused;
  if (unused.empty()) unused = {static_cast<bool*>(metadata::allocate(kPageSize)), kPageSize};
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
