#include "runtime/execution/BaselineSupport.h"

#include "runtime/code/FrameState.h"
#include "runtime/execution/Interpreter.h"
#include "runtime/execution/Jit.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Exceptions.h"
#include "runtime/linking/Loading.h"
#include "runtime/threads/ToolEvents.h"

#include <algorithm>
#include <alloca.h>

namespace jaot::baselineSupport {
namespace {

struct Caller : JavaFrame {
  ExitFrame* exit;
  CompiledCode* code;
};

Caller findCaller() {
  auto* exit = static_cast<ExitFrame*>(Thread::current().topFrame);
  ASSERT(exit->kind == FrameRecord::Kind::Exit);
  auto [code, site] = findReturnSite(exit->link.returnAddress);
  return {{code->method, code->scope(site.scope).bci}, exit, code};
}

Result<Slot> accessField(Method* method, unsigned index, Use use, const Slot* operands) {
  Field* field = TRY(resolveField(method, index, use));
  if (field->isStatic()) TRY(initializeClass(field->holder));
  Object* object = field->isStatic() ? field->holder->mirror() : operands++->as<Object*>();
  if (!object) return throwNullPointer();
  // Between these fences even a volatile field may be accessed plainly.
  Slot value;
  std::atomic_thread_fence(std::memory_order_release);
  if (use == Use::GetField || use == Use::GetStatic)
    value = loadValue(object, field->offset, field->type);
  else
    storeValue(object, field->offset, field->type, operands[slotCount(field->type) - 1]);
  std::atomic_thread_fence(std::memory_order_seq_cst);
  return value;
}

Result<Method*> linkCall(JavaFrame caller, const Instruction& instruction, Slot* arguments) {
  const CallSite* site = nullptr;
  if (instruction.opcode == Opcode::invokedynamic) {
    site = TRY(resolveCallSite(caller.method->body, caller.bci));
  } else {
    Use use = useOf(instruction.opcode);
    CallTarget target = TRY(resolveCall(caller.method->constants(), instruction.index, use));
    if (use == Use::InvokeStatic) TRY(initializeClass(target.method->holder));
    // The caller may have become obsolete meanwhile.
    Method* callee =
        use == Use::InvokeStatic ? target.method : TRY(selectCallee(target, arguments[0].as<Object*>(), findCaller()));
    if (!target.site) return callee;
    site = target.site;
  }
  if (Object* appendix = site->appendix.get()) arguments[site->invoker->argumentSlots - 1] = Slot::of(appendix);
  return site->invoker.get();
}

Result<Slot> useClass(Class* klass, const Instruction& instruction, const Slot* operands) {
  switch (instruction.opcode) {
  case Opcode::new_: return Slot::of(TRY(instantiate(klass)));
  case Opcode::anewarray:
    return Slot::of(TRY(heap::allocateArray(TRY(arrayClassOf(klass)), operands[0].as<int32_t>())));
  case Opcode::multianewarray: {
    std::vector<int32_t> lengths;
    for (Slot length : std::span(operands, instruction.value)) lengths.push_back(length.as<int32_t>());
    return Slot::of(TRY(allocateMultiArray(klass, lengths)));
  }
  default:
    auto* object = operands[0].as<Object*>();
    bool isInstance = object->klass->isSubtypeOf(klass);
    if (instruction.opcode == Opcode::instanceof) return Slot::of(isInstance);
    if (!isInstance) return throwClassCast(object->klass, klass);
    return operands[0];
  }
}

Result<Slot> execute(JavaFrame caller, const Instruction& instruction, Slot* operands) {
  RuntimePool* constants = caller.method->constants();
  switch (Opcode opcode = instruction.generalOpcode()) {
  case Opcode::ldc: return resolveConstant(constants, instruction.index);
  case Opcode::getstatic... Opcode::putfield:
    return accessField(caller.method, instruction.index, useOf(opcode), operands);
  case Opcode::invokevirtual... Opcode::invokedynamic:
    return Slot{reinterpret_cast<uintptr_t>(TRY(linkCall(caller, instruction, operands)))};
  default: return useClass(TRY(resolveClass(constants, instruction.index)), instruction, operands);
  }
}

} // namespace

void noteIfBudgetSpent() {
  Caller caller = findCaller();
  if (caller.method->data().budget >= 0) return;
  jit::noteBudgetSpent(caller.code, kWholeMethod);
  jit::catchUp();
}

Result<int32_t> overflowAtLoop(Slot* locals, Slot* result) {
  jit::catchUp();
  Caller caller = findCaller();
  LoopFunction finish = jit::noteBudgetSpent(caller.code, locals ? static_cast<int32_t>(caller.bci) : kWholeMethod);
  // The other code does not check the stack as it takes over.
  if (!finish || reinterpret_cast<uintptr_t>(caller.exit) < Thread::current().realStackLimit) return 0;
  caller.exit->replacedFrames = 1;
  *result = {finish(locals)};
  if (Thread::current().pendingException.bits) return Thrown{};
  return 1;
}

Result<Slot> executeUnlinked(Slot* operands) {
  Caller caller = findCaller();
  Instruction instruction = decode(caller.method->code(), caller.bci);
  Slot result = TRY(execute(caller, instruction, operands));
  // Baseline code never makes such an array itself.
  if (instruction.opcode != Opcode::multianewarray && !caller.code->hasLinkedLate) caller.code->hasLinkedLate = true;
  return result;
}

Result<int32_t> findHandler(Slot* exception) {
  Caller caller = findCaller();
  const Code& code = caller.method->code();
  Thread::current().pendingException = exception->as<Object*>();
  int32_t found = -1;
  for (unsigned index = 0; index < code.handlerCount && found < 0; ++index)
    if (matchHandler(findCaller(), code.handler(index)) == HandlerMatch::Catches) found = code.handler(index).handler;
  if (found >= 0) notifyTools(ToolEvent::Caught, {.number = found});
  *exception = Slot::of(takePendingException());
  return found;
}

Result<Slot> leaveForInterpreter(const Slot* locals, const Slot* operands, uint32_t depth) {
  Caller caller = findCaller();
  unsigned localCount = caller.method->code().maxLocals;
  // The lock's slot follows the locals. It is null where a frame that this one replaced holds the lock.
  Ref lock = caller.method->isSynchronized() ? locals[localCount].as<Object*>() : nullptr;
  // Not a vector: the frames may outlive this thread, or be dropped with a continuation.
  auto* state = static_cast<Slot*>(alloca((localCount + depth + 2) * sizeof(Slot)));
  FrameHeader header{.holdsLock = lock.bits != 0, .stackDepth = depth};
  --header.presentLocals;
  state[0] = std::bit_cast<Slot>(header);
  *std::copy_n(operands, depth, std::copy_n(locals, localCount, state + 1)) = {lock.bits};
  caller.exit->replacedFrames = 1;
  JavaFrame position = caller;
  return resume({&position, 1}, state);
}

} // namespace jaot::baselineSupport
