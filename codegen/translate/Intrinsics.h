// Library methods that the translator replaces with IR. runtime/library/jdk/Intrinsics.def lists them.
#pragma once

#include "codegen/translate/Emitter.h"

namespace jaot::codegen {

class Merge;
class MethodTranslator;

/// A call whose target is settled, whose receiver is not null and whose class needs no initialisation.
struct IntrinsicCall {
  Emitter& emitter;
  Method* method;
  ArrayRef<Value*> arguments;
  /// Null in the method's own code, which any method may call.
  const MethodTranslator* caller;
  /// In the own code of a method with bytecode: where that is translated.
  Merge* body = nullptr;

  /// Calls the real method, as every uncommon case does. That keeps its exceptions and their stack traces exact.
  /// With a `body` it does not come back.
  Value* callReal() const;
  /// The same where it is certain to throw.
  void throwFromReal() const;
  /// Leaves a null argument to the real method, which must throw for it.
  void throwIfNull(Value* reference) const;
};

/// The call's result, null for void; or nothing, with nothing emitted, to have it treated as any other call.
using IntrinsicResult = std::optional<Value*>;

/// Calls code as a C function, but with the first operand in the register of `nest`. Gives null for void.
Value* callWithNest(Emitter& emitter, Value* code, BasicType returnType, ArrayRef<Value*> operands);

bool hasIntrinsic(const Method* method);
IntrinsicResult emitIntrinsic(const IntrinsicCall& call);

namespace intrinsics {

// NumberIntrinsics.cpp
IntrinsicResult sameBits(const IntrinsicCall& call);
/// An LLVM intrinsic on the arguments. It is used only if the target has instructions for it.
IntrinsicResult operation(const IntrinsicCall& call, llvm::Intrinsic::ID id);
/// The same for rounding a double, which any target can do in line.
IntrinsicResult round(const IntrinsicCall& call, llvm::Intrinsic::ID id);
IntrinsicResult multiplyAndAdd(const IntrinsicCall& call);
IntrinsicResult multiplyHigh(const IntrinsicCall& call);
IntrinsicResult checkIndex(const IntrinsicCall& call);

// ObjectIntrinsics.cpp
IntrinsicResult constructObject(const IntrinsicCall& call);
IntrinsicResult getClass(const IntrinsicCall& call);
IntrinsicResult identityHash(const IntrinsicCall& call);
IntrinsicResult clone(const IntrinsicCall& call);
IntrinsicResult arrayCopy(const IntrinsicCall& call);
/// These three take the offset of a reference in the Thread.
IntrinsicResult currentThread(const IntrinsicCall& call, size_t offset);
IntrinsicResult threadRoot(const IntrinsicCall& call, size_t offset);
IntrinsicResult setThreadRoot(const IntrinsicCall& call, size_t offset);
IntrinsicResult nothing(const IntrinsicCall& call);
IntrinsicResult isInstance(const IntrinsicCall& call);
IntrinsicResult isAssignableFrom(const IntrinsicCall& call);
IntrinsicResult cast(const IntrinsicCall& call);
IntrinsicResult testClass(const IntrinsicCall& call, bool (Class::*now)() const, Value* (*later)(Emitter&, Value*));
IntrinsicResult superclass(const IntrinsicCall& call);
IntrinsicResult flagsOfClass(const IntrinsicCall& call, uint16_t Class::* flags, size_t offset);
IntrinsicResult newArray(const IntrinsicCall& call);
IntrinsicResult newPrimitiveArray(const IntrinsicCall& call);
IntrinsicResult arrayLength(const IntrinsicCall& call);
IntrinsicResult allocateInstance(const IntrinsicCall& call);
IntrinsicResult refersTo(const IntrinsicCall& call);
IntrinsicResult clearReferent(const IntrinsicCall& call);
IntrinsicResult keepAlive(const IntrinsicCall& call);
IntrinsicResult callerClass(const IntrinsicCall& call);
IntrinsicResult initializeForHandle(const IntrinsicCall& call);
IntrinsicResult isCompileConstant(const IntrinsicCall& call);
IntrinsicResult firstArgument(const IntrinsicCall& call);

// ForeignIntrinsics.cpp
IntrinsicResult linkToNative(const IntrinsicCall& call);

// RoutineIntrinsics.cpp
/// Calls an entrypoint that never declines.
IntrinsicResult function(const IntrinsicCall& call, Entrypoint entrypoint);
IntrinsicResult functionOfAngle(const IntrinsicCall& call, Entrypoint entrypoint);
/// `intArray` names the receiver's field to pass in its place. A method that gives an array gives its last such
/// argument.
IntrinsicResult routine(const IntrinsicCall& call, Entrypoint entrypoint, std::string_view intArray = {});
IntrinsicResult equalBytes(const IntrinsicCall& call);
IntrinsicResult multiplyMagnitudes(const IntrinsicCall& call);

// UnsafeIntrinsics.cpp
IntrinsicResult get(const IntrinsicCall& call, llvm::AtomicOrdering ordering);
IntrinsicResult put(const IntrinsicCall& call, llvm::AtomicOrdering ordering);
IntrinsicResult compareAndSwap(const IntrinsicCall& call, bool givesOldValue);
IntrinsicResult getAndUpdate(const IntrinsicCall& call, llvm::AtomicRMWInst::BinOp update);
IntrinsicResult fence(const IntrinsicCall& call, llvm::AtomicOrdering ordering);
IntrinsicResult copyMemory(const IntrinsicCall& call);
IntrinsicResult relax(const IntrinsicCall& call);
IntrinsicResult accessChar(const IntrinsicCall& call);

} // namespace intrinsics
} // namespace jaot::codegen
