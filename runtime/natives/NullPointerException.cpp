#include "frontend/NullPointerMessage.h"
#include "runtime/StackTrace.h"
#include "runtime/Strings.h"
#include "runtime/natives/Builtin.h"
#include "runtime/vm/Options.h"

namespace jaot {
namespace {

Result<Object*> getExtendedMessage(Object* self) {
  std::optional<JavaFrame> origin = originOf(self);
  if (!vmOptions.helpfulNullPointerMessages || !origin || origin->method->kind != MethodKind::Bytecode) return nullptr;
  std::string message = describeNullPointer(origin->method->holder->pool, *origin->method, origin->bci);
  return message.empty() ? nullptr : newString(message);
}

constexpr Builtin kBuiltins[] = {builtin<getExtendedMessage>("getExtendedNPEMessage")};
const BuiltinClass registration{"java/lang/NullPointerException", kBuiltins};

} // namespace
} // namespace jaot
