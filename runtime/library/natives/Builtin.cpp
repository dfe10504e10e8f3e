#include "runtime/library/natives/Builtin.h"

#include "runtime/base/Checks.h"
#include "runtime/library/jni/NativeCall.h"
#include "runtime/linking/NativeBindings.h"
#include "runtime/model/Loader.h"
#include "runtime/model/Upcalls.h"
#include "runtime/threads/AccessFaults.h"

#include <atomic>

namespace jaot {
namespace {

constinit const BuiltinClass* builtinClasses = nullptr;

constexpr BuiltinFunction kNoBuiltin = [](const Slot*) -> Result<Slot> { fatal("called an absent builtin"); };

/// By Method::nativeIndex. Null until the method's first call.
BuiltinFunction boundBuiltins[nativeBindings::kCount];

[[gnu::noinline]] BuiltinFunction findBuiltin(const Method* method) {
  if (!method->holder->loader->isBoot()) return kNoBuiltin;
  std::string_view name = nativeBindings::boundNameOf(method);
  // Several files may each register some of one class's natives.
  for (const BuiltinClass* table = builtinClasses; table; table = table->next) {
    if (table->name != method->holder->name) continue;
    for (const Builtin& builtin : table->builtins)
      if (builtin.name == name && method->descriptor.starts_with(builtin.descriptor)) return builtin.function;
  }
  return kNoBuiltin;
}

} // namespace

BuiltinClass::BuiltinClass(std::string_view name, std::span<const Builtin> builtins)
    : name(name), builtins(builtins), next(builtinClasses) {
  builtinClasses = this;
}

Result<Slot> callNative(Method* method, const Slot* arguments) {
  ASSERT(method->nativeIndex != 0);
  ASSERT_MAY_SAFEPOINT();
  TRY(accessFaults::deliver());
  std::atomic_ref cached(boundBuiltins[method->nativeIndex]);
  BuiltinFunction builtin = cached.load(std::memory_order_relaxed);
  if (!builtin) [[unlikely]]
    cached.store(builtin = findBuiltin(method), std::memory_order_relaxed);
  // An unloaded method's index may have passed to this one, so the first call of the index is not enough.
  if (builtin == kNoBuiltin && !nativeBindings::registerCallOf(method).function)
    nativeBindings::allowRegisterCalls(method);
  return builtin == kNoBuiltin ? jni::callInLibrary(method, arguments) : builtin(arguments);
}

} // namespace jaot
