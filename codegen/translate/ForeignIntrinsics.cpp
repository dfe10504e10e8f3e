#include "codegen/translate/Intrinsics.h"
#include "codegen/translate/Memory.h"
#include "runtime/foreign/Downcalls.h"

namespace jaot::codegen::intrinsics {

IntrinsicResult linkToNative(const IntrinsicCall& call) {
  Emitter& emitter = call.emitter;
  Object* entryPoint = emitter.unit.symbols.objectOf(call.arguments.back());
  if (!entryPoint) return std::nullopt;
  const foreign::Plan& plan = foreign::planOf(entryPoint);
  // Arguments on the stack and segments in the heap are left to the runtime.
  if (plan.stackBytes || plan.arguments.size() + 1 != call.arguments.size()) return std::nullopt;

  Value* frame = emitter.scratch(sizeof(ForeignFrame) / sizeof(uint64_t));
  for (auto [storage, value] : llvm::zip(plan.arguments, call.arguments))
    emitter.CreateStore(value->getType()->isIntegerTy() ? emitter.CreateSExt(value, emitter.getInt64Ty()) : value,
                        emitter.CreatePtrAdd(frame, emitter.getInt64(ForeignFrame::offsetOf(storage))));
  Value* bits = emitter.callRuntime(Entrypoint::downcall, {call.arguments.back(), frame});
  return emitter.fromBits(bits, call.method->returnType);
}

} // namespace jaot::codegen::intrinsics
