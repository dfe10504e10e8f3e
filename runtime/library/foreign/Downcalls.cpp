// The native methods by which the library makes plans for downcalls, and runs them from the interpreter.
#include "runtime/execution/ForeignCall.h"
#include "runtime/frames/Frames.h"
#include "runtime/library/foreign/Storages.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/sync/Fibers.h"

#include <alloca.h>

namespace jaot::foreign {
namespace {

int64_t makePlan(Object* /*type*/, Object* /*abi*/, Array* arguments, Array* results, bool usesReturnBuffer,
                 int32_t capturedState, bool leavesVm) {
  constexpr size_t kStackAlignment = 16;
  fibers::guardStacks();
  auto* plan = new Plan{storagesIn(arguments), storagesIn(results), 0, usesReturnBuffer, capturedState != 0, leavesVm};
  for (Storage storage : plan->arguments)
    if (storage.type == Storage::Type::Stack)
      plan->stackBytes = std::max(plan->stackBytes, alignUp(storage.index + sizeof(uint64_t), kStackAlignment));
  return reinterpret_cast<int64_t>(plan);
}

bool freePlan(int64_t plan) {
  delete reinterpret_cast<Plan*>(plan);
  return true;
}

/// Its last argument is the NativeEntryPoint. That and the arrays of heap segments are pinned, since the stack refers
/// to them.
Result<Slot> linkToNative(const Slot* arguments) {
  const Method* method = static_cast<NativeFrame*>(Thread::current().topFrame)->method;
  auto* entryPoint = arguments[method->argumentSlots - 1].as<Object*>();
  const Plan& plan = planOf(entryPoint);
  ForeignFrame frame;
  frame.stack = static_cast<char*>(alloca(plan.stackBytes));
  const BasicType* type = method->argumentTypes.data();
  for (Storage storage : plan.arguments) {
    uint64_t base = 0;
    if (*type == BasicType::Reference) {
      base = reinterpret_cast<uintptr_t>(arguments++->as<Object*>());
      ++type;
    }
    arguments += slotCount(*type);
    frame.at(storage) = base + toRegister(arguments[-1], *type++);
  }
  return fromRegister(downcall(entryPoint, frame), method->returnType);
}

constexpr Builtin kBuiltins[] = {builtin<doNothing>("registerNatives"), builtin<makePlan>("makeDowncallStub"),
                                 builtin<freePlan>("freeDowncallStub0")};
const BuiltinClass registration{kEntryPointName, kBuiltins};

constexpr Builtin kHandleBuiltins[] = {{"linkToNative", {}, linkToNative}};
const BuiltinClass handleRegistration{"java/lang/invoke/MethodHandle", kHandleBuiltins};

} // namespace
} // namespace jaot::foreign
