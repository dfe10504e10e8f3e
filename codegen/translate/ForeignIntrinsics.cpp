#include "codegen/translate/Intrinsics.h"
#include "codegen/translate/Memory.h"
#include "runtime/execution/ForeignCall.h"
#include "runtime/threads/Thread.h"

namespace jaot::codegen::intrinsics {
namespace {

Value* asRegister(Emitter& emitter, Value* value) {
  return value->getType()->isIntegerTy() ? emitter.CreateSExt(value, emitter.getInt64Ty()) : value;
}

Value* callInRegisters(const IntrinsicCall& call, const foreign::Plan& plan) {
  Emitter& emitter = call.emitter;
  llvm::SmallVector<Value*, 8> operands(1);
  for (auto [storage, value] : llvm::zip(plan.arguments, call.arguments)) {
    if (storage.isTarget())
      operands[0] = emitter.CreateIntToPtr(value, emitter.getPtrTy());
    else if (!storage.isVectorCount())
      operands.push_back(asRegister(emitter, value));
  }
  Value* stub = emitter.unit.symbols.metadata(reinterpret_cast<void*>(nativeCallEntry()), "jaot.callNative");
  return callWithNest(emitter, stub, call.method->returnType, operands);
}

} // namespace

IntrinsicResult linkToNative(const IntrinsicCall& call) {
  Emitter& emitter = call.emitter;
  Object* entryPoint = emitter.unit.symbols.objectOf(call.arguments.back());
  if (!entryPoint) return std::nullopt;
  const foreign::Plan& plan = foreign::planOf(entryPoint);
  // Arguments on the stack and segments in the heap are left to the runtime.
  if (plan.stackBytes || plan.arguments.size() + 1 != call.arguments.size()) return std::nullopt;
  if (!plan.usesReturnBuffer && !plan.capturesErrno && areInConventionalOrder(plan.arguments) &&
      threads::hasCheapTransitions())
    return callInRegisters(call, plan);

  Value* frame = emitter.scratch(sizeof(ForeignFrame) / sizeof(uint64_t));
  for (auto [storage, value] : llvm::zip(plan.arguments, call.arguments))
    emitter.CreateStore(asRegister(emitter, value),
                        emitter.CreatePtrAdd(frame, emitter.getInt64(ForeignFrame::offsetOf(storage))));
  Value* bits = emitter.callRuntime(Entrypoint::downcall, {call.arguments.back(), frame});
  return emitter.fromBits(bits, call.method->returnType);
}

} // namespace jaot::codegen::intrinsics
