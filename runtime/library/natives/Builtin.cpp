#include "runtime/library/natives/BuiltinLookup.h"
#include "runtime/linking/Loading.h"

namespace jaot {
namespace {

constinit const BuiltinClass* builtinClasses = nullptr;

} // namespace

BuiltinClass::BuiltinClass(std::string_view name, std::span<const Builtin> builtins)
    : name(name), builtins(builtins), next(builtinClasses) {
  builtinClasses = this;
}

BuiltinFunction findBuiltin(const Method* method) {
  if (!method->holder->loader->isBoot()) return nullptr;
  // Several files may each register some of one class's natives.
  for (const BuiltinClass* table = builtinClasses; table; table = table->next) {
    if (table->name != method->holder->name) continue;
    for (const Builtin& builtin : table->builtins)
      if (builtin.name == method->name && method->descriptor.starts_with(builtin.descriptor)) return builtin.function;
  }
  return nullptr;
}

} // namespace jaot
