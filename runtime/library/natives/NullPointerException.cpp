#include "frontend/analysis/NullPointerMessage.h"
#include "runtime/base/Options.h"
#include "runtime/java/StackTrace.h"
#include "runtime/java/Strings.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/linking/Abridging.h"

namespace jaot {
namespace {

Result<Object*> getExtendedMessage(Object* self) {
  std::optional<JavaFrame> origin = originOf(self);
  if (!vmOptions.helpfulNullPointerMessages || !origin || origin->method->kind != MethodKind::Bytecode) return nullptr;
  std::string message = describeNullPointer(origin->method->pool(), wholeInfoOf(origin->method), origin->bci);
  return message.empty() ? nullptr : newString(message);
}

constexpr Builtin kBuiltins[] = {builtin<getExtendedMessage>("getExtendedNPEMessage")};
const BuiltinClass registration{"java/lang/NullPointerException", kBuiltins};

} // namespace
} // namespace jaot
