#include "runtime/code/Entrypoints.h"

#include "runtime/execution/BaselineSupport.h"
#include "runtime/execution/EntrypointSignature.h"
#include "runtime/execution/ForeignCall.h"
#include "runtime/execution/Interpreter.h"
#include "runtime/execution/Jit.h"
#include "runtime/execution/Transitions.h"
#include "runtime/execution/WithdrawalStress.h"
#include "runtime/heap/Copying.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Exceptions.h"
#include "runtime/linking/Initialization.h"
#include "runtime/linking/Lookup.h"
#include "runtime/model/Profile.h"
#include "runtime/os/Clock.h"
#include "runtime/routines/Routines.h"
#include "runtime/sync/Monitor.h"
#include "runtime/threads/AccessFaults.h"
#include "runtime/threads/ToolEvents.h"

#include <cmath>
#include <sys/mman.h>

namespace jaot {
namespace {

/// The functions behind Entrypoints.def, under the same names.
namespace entry {

/// Only a signature: `writePollStub` chooses the function.
constexpr void (*poll)() = nullptr;

Result<> checkStack() {
  Thread& thread = Thread::current();
  if (reinterpret_cast<uintptr_t>(thread.topFrame) < thread.realStackLimit) return throwStackOverflow();
  thread.poll();
  return accessFaults::deliver();
}

Thrown throwException(Ref exception) {
  return exception.bits ? throwObject(exception.get()) : jaot::throwNullPointer();
}
using jaot::throwNullPointer, jaot::throwDivisionByZero, jaot::throwIndexOutOfBounds, jaot::throwNegativeArraySize;
Thrown throwClassCast(Ref object, Class* wanted) { return jaot::throwClassCast(object.get()->klass, wanted); }
Thrown throwArrayStore(Ref value) { return jaot::throwArrayStore(value.get()->klass); }
Thrown throwNotImplemented(Ref receiver, Class* interface) {
  return jaot::throwNotImplemented(receiver.get()->klass, interface);
}

using jaot::initializeClass;
Result<> linkCallSite(const MethodBody* from, unsigned bci) {
  TRY(resolveCallSite(from, bci));
  return {};
}
Result<CallSite*> linkPolymorphic(RuntimePool* from, unsigned index) {
  return TRY(resolveCall(from, index, Use::InvokeVirtual)).site;
}
constexpr auto loadConstant = resolveConstant;

Result<Slot> resumeInInterpreter(const Slot* state, unsigned frameCount) {
  auto* exit = static_cast<ExitFrame*>(Thread::current().topFrame);
  ASSERT(exit->kind == FrameRecord::Kind::Exit);
  auto [code, site] = findReturnSite(exit->link.returnAddress);
  // Not a vector: the frames may outlive this thread, or be dropped with a continuation.
  std::span positions(static_cast<JavaFrame*>(alloca(frameCount * sizeof(JavaFrame))), frameCount);
  unsigned missing = frameCount;
  code->walkScopes(site, [&](const InlineScope& scope) {
    positions[--missing] = {scope.method, scope.bci};
    return missing > 0;
  });
  jit::noteExit(code, positions.back().method, positions.back().bci);
  exit->replacedFrames = frameCount;
  Result<Slot> result = resume(positions, state);
  jit::catchUp();
  return result;
}

Result<Object*> rematerialize(Class* klass) {
  bool wasSet = std::exchange(heap::allocationMustSucceed, true);
  Result<Object*> object = heap::allocateInstance(klass);
  heap::allocationMustSucceed = wasSet;
  if (!object.ok()) fatal("there is no memory for an object that compiled code had left out");
  return object;
}

constexpr auto stressWithdrawal = withdrawalStress::perturb;

Result<> checkStackAndBudget() {
  TRY(checkStack());
  baselineSupport::noteIfBudgetSpent();
  return {};
}
using baselineSupport::overflowAtLoop, baselineSupport::executeUnlinked, baselineSupport::findHandler,
    jaot::intrinsicTarget;
constexpr auto leaveBaselineCode = baselineSupport::leaveForInterpreter;
void profileReceiver(CallProfile* call, Class* klass, Method* selected) { call->add(klass, selected); }

using heap::allocateInstance, heap::allocateArray;
Result<Array*> allocateMultiArray(Class* arrayClass, uint32_t dimensions, const int32_t* lengths) {
  return jaot::allocateMultiArray(arrayClass, {lengths, dimensions});
}
Result<> registerFinalizer(Ref object) { return jaot::registerFinalizer(object.get()); }
Result<Object*> cloneObject(Ref object) { return heap::clone(object.get()); }

void monitorEnter(Ref object) { monitor::enterFromJava(object.get()); }
Result<> monitorExit(Ref object) { return monitor::exit(object.get()); }

Result<Slot> downcall(Ref entryPoint, ForeignFrame* frame) { return Slot{foreign::downcall(entryPoint.get(), *frame)}; }

int32_t isSubtype(Class* klass, Class* supertype) { return klass->isSubtypeOf(supertype); }
int32_t identityHash(Ref object) { return heap::identityHash(object.get()); }
void copyBytes(void* to, const void* from, size_t bytes) { heap::copyValues(to, from, bytes); }
void fillBytes(void* to, int32_t byte, size_t bytes) { heap::fillValues(to, byte, bytes); }
using heap::copyReferences;

/// As `toArray(new String[0])` needs. Each element is read once, since another thread may change it.
bool tryCopyEach(const Ref* from, Array* to, int32_t targetIndex, int32_t count) {
  const Class* component = to->klass->component;
  for (int32_t index = 0; index < count; ++index) {
    Object* element = from[index].get();
    if (element && !element->klass->isSubtypeOf(component)) return false;
    to->setObjectAt(targetIndex + index, element);
  }
  return true;
}

int32_t tryArrayCopy(Ref source, int32_t sourceIndex, Ref target, int32_t targetIndex, int32_t count) {
  auto *from = static_cast<Array*>(source.get()), *to = static_cast<Array*>(target.get());
  if (!from || !to || !to->klass->isArray()) return false;
  bool allFit = from->klass->isSubtypeOf(to->klass);
  if (!allFit && (from->klass->kind != ClassKind::ObjectArray || to->klass->kind != ClassKind::ObjectArray))
    return false;
  if ((sourceIndex | targetIndex | count) < 0 || count > from->length - sourceIndex || count > to->length - targetIndex)
    return false;
  if (!allFit) return tryCopyEach(from->data<Ref>() + sourceIndex, to, targetIndex, count);
  size_t size = size_t{1} << to->klass->elementShift;
  if (to->klass->kind == ClassKind::ObjectArray)
    copyReferences(to->data<Ref>() + targetIndex, from->data<Ref>() + sourceIndex, count);
  else
    heap::copyValues(to->data<char>() + targetIndex * size, from->data<char>() + sourceIndex * size, count * size);
  return true;
}

int32_t tryCopyMemory(Ref fromBase, int64_t fromOffset, Ref toBase, int64_t toOffset, int64_t bytes) {
  auto locate = [](Ref base, int64_t offset) {
    return reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(base.get()) + offset);
  };
  const ThreadRecord& thread = ThreadRecord::current();
  // After an earlier fault the real method may copy too, and overlapping memory must not be copied twice.
  if (thread.hasAccessFault) return false;
  accessFaults::guard([&] { heap::copyValues(locate(toBase, toOffset), locate(fromBase, fromOffset), bytes); });
  return !thread.hasAccessFault;
}

using javaClock::currentTimeMillis, javaClock::nanoTime;

float remainderFloat(float left, float right) { return std::fmod(left, right); }

double remainderDouble(double left, double right) {
  // Script engines keep integers in doubles, and the C library divides bit by bit.
  constexpr double kLargest = INT32_MAX;
  bool areIntegers = std::fabs(left) <= kLargest && std::fabs(right) <= kLargest && right != 0 &&
                     static_cast<int32_t>(left) == left && static_cast<int32_t>(right) == right;
  return areIntegers ? std::copysign(static_cast<int32_t>(left) % static_cast<int32_t>(right), left)
                     : std::fmod(left, right);
}

using namespace routines;

} // namespace entry

ExitResult exitResult(Thrown /*thrown*/) { return {0, true}; }
ExitResult exitResult(Result<> result) { return {0, !result.ok()}; }
ExitResult exitResult(Result<Slot> result) { return {result->bits, !result.ok()}; }
ExitResult exitResult(Result<int32_t> result) { return {static_cast<uint32_t>(*result), !result.ok()}; }
template <class T> ExitResult exitResult(Result<T*> result) {
  if constexpr (std::is_base_of_v<Object, T>)
    return {Ref(*result).bits, !result.ok()};
  else
    return {reinterpret_cast<uintptr_t>(*result), !result.ok()};
}

template <auto Function, class R, class... Parameters> ExitResult adapted(Parameters... arguments) {
  ASSERT_MAY_SAFEPOINT();
  if constexpr (std::is_void_v<R>) {
    return Function(arguments...), ExitResult{};
  } else {
    ExitResult result = exitResult(Function(arguments...));
    if (result.threw) notifyTools(ToolEvent::Thrown);
    return result;
  }
}

template <auto Function, class R, class... Parameters> R checkedLeaf(Parameters... arguments) {
  NoSafepointScope noSafepoint;
  return Function(arguments...);
}

template <EntrypointKind Kind, auto Function, class R, class... Parameters>
void write(Entrypoint entrypoint, R (* /*signature*/)(Parameters...)) {
  auto* at = reinterpret_cast<uint8_t*>(addressOf(entrypoint));
  if constexpr (Kind == EntrypointKind::Polls)
    writePollStub(at);
  else if constexpr (!isLeaf(Kind))
    writeExitStub(at, reinterpret_cast<const void*>(&adapted<Function, R, Parameters...>));
  else if constexpr (kChecksEnabled)
    writeLeafStub(at, reinterpret_cast<const void*>(&checkedLeaf<Function, R, Parameters...>));
  else
    writeLeafStub(at, reinterpret_cast<const void*>(Function));
}

} // namespace

void installEntrypoints() {
  reserveSpace(kEntrypointBase, kPageSize, PROT_READ | PROT_WRITE);
  writeInterpreterStub(reinterpret_cast<uint8_t*>(interpreterEntry()));
  writeNativeCallStub(reinterpret_cast<uint8_t*>(nativeCallEntry()));
  using enum EntrypointType;
#define ENTRYPOINT(name, kind, ...)                                                                                    \
  static_assert(addressOf(Entrypoint::name) < nativeCallEntry());                                                      \
  static_assert(entrypointSignature::matches(entry::name, EntrypointKind::kind, {__VA_ARGS__}),                        \
                #name " differs from Entrypoints.def");                                                                \
  write<EntrypointKind::kind, entry::name>(Entrypoint::name, entry::name);
#include "runtime/code/Entrypoints.def"
  if (mprotect(reinterpret_cast<void*>(kEntrypointBase), kPageSize, PROT_READ | PROT_EXEC) != 0)
    fatal("cannot make the entrypoints executable");
}

} // namespace jaot
