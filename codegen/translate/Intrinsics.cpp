#include "codegen/translate/Intrinsics.h"

#include "codegen/translate/MethodTranslator.h"
#include "codegen/translate/TypeTests.h"
#include "runtime/threads/Thread.h"

namespace jaot::codegen {
namespace {

using enum llvm::AtomicOrdering;

/// By Method::intrinsic, less 1.
constexpr IntrinsicResult (*kEmitters[])(const IntrinsicCall&) = {
#define INTRINSIC(holder, name, descriptor, emitter, ...)                                                              \
  [](const IntrinsicCall& call) { return intrinsics::emitter(call __VA_OPT__(, ) __VA_ARGS__); },
#include "runtime/library/jdk/Intrinsics.def"
};

} // namespace

Value* IntrinsicCall::callReal() const {
  if (caller) return callEntry(emitter, method, arguments);
  // The method's entry is this very code.
  if (body) return body->jump({}), nullptr;
  Merge::Values operands{emitter.unit.symbols.of(method)};
  llvm::append_range(operands, arguments);
  Value* stub = emitter.unit.symbols.metadata(reinterpret_cast<void*>(interpreterEntry()), "jaot.callInterpreter");
  return callWithNest(emitter, stub, method->returnType, operands);
}

void IntrinsicCall::throwFromReal() const {
  callReal();
  if (emitter.isReachable()) emitter.endUnreachable();
}

void IntrinsicCall::throwIfNull(Value* reference) const {
  emitter.unless(emitter.isNonNull(reference), "null", [&] { throwFromReal(); });
  emitter.known.learnNonNull(reference);
}

bool hasIntrinsic(const Method* method) { return method->intrinsic != 0; }

IntrinsicResult emitIntrinsic(const IntrinsicCall& call) {
  return hasIntrinsic(call.method) ? kEmitters[call.method->intrinsic - 1](call) : std::nullopt;
}

} // namespace jaot::codegen
