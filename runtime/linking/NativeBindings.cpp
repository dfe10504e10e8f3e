#include "runtime/linking/NativeBindings.h"

#include "runtime/arch/Registers.h"
#include "runtime/base/Mutex.h"

#include <atomic>

namespace jaot::nativeBindings {
namespace {

constinit Saved<uint32_t> lastIndex{"last native index"};
[[clang::no_destroy]] constinit std::vector<uint32_t> spare;
constinit Mutex indexLock{"native indices"};

void* functions[kCount];
/// Zero, or kTakesRegisters and RegisterCall::references.
std::atomic<uint8_t> registerUses[kCount];
constexpr uint8_t kTakesRegisters = 0x80;
static_assert(kIntegerArgumentRegisters - 1 < 8, "the references' bits must stay below that one");

} // namespace

void makeNative(Method& method) {
  method.kind = MethodKind::Native;
  std::lock_guard guard(indexLock);
  // An index remembers that it has no builtin. So only a method that can be unloaded, which never has one, may reuse
  // it.
  if (spare.empty() || !Arena::ownerOf(&method)) {
    if (++*lastIndex >= kCount) fatal("too many native methods");
    method.nativeIndex = *lastIndex;
  } else {
    method.nativeIndex = spare.back();
    spare.pop_back();
  }
}

void release(Method& method) {
  bind(&method, nullptr);
  registerUses[method.nativeIndex] = 0;
  std::lock_guard guard(indexLock);
  spare.push_back(method.nativeIndex);
}

bool areScarce() {
  // Room for four classes with as many methods as a class file allows.
  constexpr uint32_t kReserve = 4 * UINT16_MAX;
  std::lock_guard guard(indexLock);
  return *lastIndex > kCount - kReserve / 2 || *lastIndex - spare.size() > kCount - kReserve;
}

void* functionOf(const Method* method) {
  return std::atomic_ref(functions[method->nativeIndex]).load(std::memory_order_acquire);
}

void bind(const Method* method, void* function) {
  ASSERT(method->kind == MethodKind::Native);
  std::atomic_ref(functions[method->nativeIndex]).store(function, std::memory_order_release);
}

void allowRegisterCalls(const Method* method) {
  unsigned integers = 0, floats = 0, references = 0;
  for (BasicType type : method->argumentTypes) {
    if (type == BasicType::Reference && integers < kIntegerArgumentRegisters) references |= 1U << integers;
    ++(type == BasicType::Float || type == BasicType::Double ? floats : integers);
  }
  if (1 + method->isStatic() + integers <= kIntegerArgumentRegisters && floats <= kFloatingArgumentRegisters)
    registerUses[method->nativeIndex] = kTakesRegisters | references;
}

RegisterCall registerCallOf(const Method* method) {
  unsigned uses = registerUses[method->nativeIndex].load(std::memory_order_relaxed);
  return {uses ? functionOf(method) : nullptr, uses & ~kTakesRegisters};
}

} // namespace jaot::nativeBindings
