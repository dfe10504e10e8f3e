#include "runtime/code/DirectCalls.h"

#include "runtime/memory/Sections.h"
#include "runtime/model/Loader.h"
#include "runtime/model/Upcalls.h"

#include <unordered_map>

namespace jaot::directCalls {
namespace {

struct Call {
  const CompiledCode* caller;
  uintptr_t operand;
};

struct Callee {
  std::vector<Call> calls;
  bool isListedAsChanged = false;
};

struct State {
  Mutex lock{"direct calls"};
  /// The calls in the code that this process has made.
  std::unordered_map<const Method*, Callee> callees;
  std::vector<const Method*> changed;

  void listAsChanged(const Method* method, Callee& callee) {
    if (!std::exchange(callee.isListedAsChanged, true)) changed.push_back(method);
  }
};

/// Never destroyed, for the compiler's thread may still run while the process exits.
State& state() {
  static State& instance = *new State;
  return instance;
}

void bindCall(uintptr_t operand, const Method* method) {
  const CompiledCode* code = method->compiled;
  if (code && code->isBypassed)
    processor::callGateDirectly(codeSpace::writableAt(operand), operand, code->firstAddress());
  else
    processor::callThroughWord(codeSpace::writableAt(operand), operand, reinterpret_cast<uintptr_t>(&method->entry));
}

/// The gates' flags lie together, so that testing them takes few lines of the cache.
constinit Saved<std::span<bool>> unusedFlags{"gates' flags"};

} // namespace

void reserveFlags() {
  constexpr size_t kFlagsAtOnce = 1024;
  if (unusedFlags->empty())
    *unusedFlags = arenaFor(bootLoader()->arena, MetadataSection::MethodData).makeArray<bool>(kFlagsAtOnce);
}

void addGate(CompiledCode* code) {
  ASSERT(codeSpace::placementLock.isHeld());
  reserveFlags();
  code->isBypassed = unusedFlags->data();
  *unusedFlags = unusedFlags->subspan(1);
  uintptr_t gate = code->firstAddress();
  processor::writeGate(codeSpace::writableAt(gate), gate, code->isBypassed, offsetof(Method, entry));
}

void noteOperand(CompiledCode* code, size_t offset) {
  uintptr_t operand = code->start + offset, entry = processor::wordCalledThrough(operand);
  if (!entry) return;
  const auto* method = reinterpret_cast<const Method*>(entry - offsetof(Method, entry));
  std::lock_guard guard(state().lock);
  state().callees[method].calls.push_back({code, operand});
  // Nothing runs the new code yet.
  bindCall(operand, method);
}

void noteNewEntry(const Method* method) {
  std::lock_guard guard(state().lock);
  if (auto found = state().callees.find(method); found != state().callees.end())
    state().listAsChanged(method, found->second);
}

void bind() {
  std::lock_guard guard(state().lock);
  for (const Method* method : std::exchange(state().changed, {})) {
    Callee& callee = state().callees.at(method);
    callee.isListedAsChanged = false;
    for (Call call : callee.calls) bindCall(call.operand, method);
  }
}

void forget(FunctionRef<bool(const void*)> isDeadMethod, FunctionRef<bool(const void*)> isFreedCode) {
  std::lock_guard guard(state().lock);
  std::erase_if(state().changed, isDeadMethod);
  std::erase_if(state().callees, [&](const auto& entry) { return isDeadMethod(entry.first); });
  for (auto& [method, callee] : state().callees)
    std::erase_if(callee.calls, [&](Call call) { return isFreedCode(call.caller); });
}

} // namespace jaot::directCalls
