// What the translator's IR looks like, and what the back end adds to it.
//
// A module defines one function; the translator does all inlining. It has no allocas but fixed ones in its entry block.
//
// References are pointers of kReferenceSpace everywhere: in phis, fields, arguments and results. One is cast to `ptr`
// with addrspacecast only to be dereferenced, and never cast back. Loads and stores of references in the heap are
// atomic (at least unordered), and keep that type, for it is how write barriers find them.
//
// A Java call loads `Method::entry` and calls it with `ptr nest %method` first, then the arguments: see `callType`.
// A call that can throw to a handler is an invoke. Its pad is `landingpad token cleanup`, and finds the exception in
// `Thread::pendingException`. Every call but a Leaf entrypoint's or an LLVM intrinsic's has a `location`.
// LLVM may call memcpy, memmove, memset, fmod and fmodf, and no other library function.
//
// After the optimiser, which they would only hinder, the back end adds the stack check, a poll in each loop that needs
// one, write barriers and keep-alives for derived pointers; and it expands the casts and the Operations.
#pragma once

#include "codegen/ir/Symbols.h"
#include "codegen/target/Target.h"
#include "runtime/code/Compiler.h"
#include "runtime/code/Entrypoints.h"

namespace jaot::codegen {

inline bool isReference(const llvm::Value* value) {
  return value->getType()->isPointerTy() && value->getType()->getPointerAddressSpace() == kReferenceSpace;
}

/// Calls that stay abstract through the optimiser. An allocation that nothing needs is removed.
enum class Operation : uint8_t {
  /// `ref (ptr class, i64 bytes)`: may throw. The object is zero but for its header. LLVM takes that for zero too, so
  /// the translator stores the class again.
  NewInstance,
  /// `ref (ptr class, i64 bytes, i32 length)`: likewise, and it stores the length. The length is not negative, and
  /// `bytes` is the whole size, a multiple of 8.
  NewArray,
  /// `void (ref)`: the object is reachable until here.
  KeepAlive,
  /// `void (i32 local, ref)`: the object is reachable until the local is released. It keeps no allocation that could
  /// otherwise be removed.
  HoldLocal,
  /// `i32 (i32 local)`: gives the bits of the reference that was held, or zero.
  ReleaseLocal,
  /// `void (ref)`: a constructor has set the object's final fields (JLS §17.5.1). It becomes a release fence, which
  /// until then would keep every load in its loop, and would stay when the object is removed. The optimiser moves
  /// neither the constructor's stores below it nor a later store above it, but the code generator would.
  Freeze,
  /// `i1 ()`: whether the code has been withdrawn by now. If so, it must exit with all its frames.
  IsWithdrawn,
  /// `i1 (ref)`: the same, as of any moment since the object was made. It is a pure function.
  IsWithdrawnFor,
};
constexpr unsigned kOperationCount = 8;

// For passes, which have a module and no Unit.
llvm::Function* entrypointIn(llvm::Module& module, Entrypoint entrypoint);
/// Null unless the function has asked for it.
llvm::Function* declared(const llvm::Module& module, Operation operation);
llvm::Function* declared(const llvm::Module& module, Entrypoint entrypoint);

template <class Callee> bool isCallOf(const llvm::Instruction& instruction, Callee callee) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call && call->getCalledOperand() == declared(*call->getModule(), callee);
}

/// An index into `Bindings::positions`.
using Position = uint16_t;

/// A check, call or allocation that the translator met in an inspected method. The calls that it became have its
/// index in `Unit::remarkSites`, plus 1, as their location's column; a check's calls are those of its slow path.
struct RemarkSite {
  enum class Kind : uint8_t { NullCheck, BoundsCheck, CastCheck, InitCheck, Call, Allocation };
  enum class Outcome : uint8_t { Removed, Inlined, Emitted };

  Kind kind;
  Position position;
  std::string subject;
  Outcome outcome = Outcome::Removed;
  std::string_view detail;
};

/// A fact that an inspected method's code takes for granted.
struct AssumptionSite {
  Position position;
  std::string fact;
  bool isTested;
};

/// What lowering has added an instruction for. Its location says so: it is implicit code, with this as its column.
enum class Role : uint8_t { None, Poll, StackCheck, WithdrawalTest, WriteBarrier };
/// No location stays none.
llvm::DebugLoc withRole(const llvm::DebugLoc& location, Role role);
Role roleOf(const llvm::DebugLoc& location);

/// On the function, so that the cache of object code sees it.
constexpr const char* kStressAttribute = "jaot-stress-withdrawal";

/// One method on its way to machine code. It has an LLVM context of its own, so it can move between threads.
class Unit {
public:
  /// `features` are those of a Processor.
  Unit(const CompileRequest& request, Bindings& bindings, std::string_view features);

  const CompileRequest request;
  llvm::LLVMContext context;
  llvm::Module module;
  Symbols symbols;
  /// Declared with its attributes, for the translator to fill. It takes the Java arguments, without the `nest` one;
  /// code for on-stack replacement is `i64 (ptr locals)` and gives a Slot's bits.
  llvm::Function* function;
  std::vector<RemarkSite> remarkSites;
  std::vector<AssumptionSite> assumptionSites;

  llvm::PointerType* referenceType() { return llvm::PointerType::get(context, kReferenceSpace); }
  /// How a value is passed: small integers as i32.
  llvm::Type* valueType(BasicType type);
  /// The type that `Method::entry` is called with. The call gives its first argument the `nest` attribute.
  llvm::FunctionType* callType(const Method* method);

  llvm::Function* entrypoint(Entrypoint entrypoint) { return entrypointIn(module, entrypoint); }
  llvm::Function* operation(Operation operation);
  /// The address of a member of the current Thread, to be loaded from or stored to.
  llvm::Constant* threadField(size_t offset);

  /// Position 0 is where the function is entered. A function with too many positions is not compiled.
  Position position(Method* method, unsigned bci, Position caller = InlineScope::kOutermost);
  llvm::DebugLoc location(Position position, unsigned column = 0);
  bool hasTooManyPositions() const { return bindings_.positions.size() >= InlineScope::kOutermost; }

  bool targetHasInstructionsFor(llvm::Intrinsic::ID id) const { return target::hasInstructionsFor(id, features_); }

  llvm::Function* declared(Operation operation) const { return codegen::declared(module, operation); }
  /// Whether this is the JIT's code under -XX:+StressWithdrawal.
  bool isStressed() const { return function->hasFnAttribute(kStressAttribute); }

private:
  Bindings& bindings_;
  std::string_view features_;
  llvm::DenseMap<std::pair<Method*, uint32_t>, Position> positions_;
};

/// Marks the declaration of a function that is no safepoint and never looks at the stack.
constexpr const char* kLeafAttribute = "gc-leaf-function";

/// Marks a call of `resumeInInterpreter` that hands over every frame, so that the function then only returns.
constexpr const char* kFinalExitAttribute = "jaot-final-exit";

/// The byte that says whether the code has been withdrawn.
constexpr const char* kWithdrawnFlagSymbol = "jaot.withdrawn";

/// Marks an alloca that holds nothing across a safepoint. The collector always reads the others.
constexpr const char* kScratchMetadata = "jaot.scratch";

/// The address of the entrypoint or C library function that a symbol names, or 0.
uintptr_t runtimeAddressOf(llvm::StringRef symbol);

/// Fills `unit.function` from the bytecode of `unit.request.method`; on failure the method stays bytecode. For a native
/// method the function is its intrinsic, and has no Java frame.
/// It runs in a running VM thread, runs no Java code, and may collect garbage.
Checked<> translate(Unit& unit);

} // namespace jaot::codegen
