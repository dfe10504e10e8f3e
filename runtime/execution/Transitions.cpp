// The part of the transitions that is the same on every processor: moving arguments between slots and registers.
#include "runtime/execution/Transitions.h"

#include "runtime/java/Call.h"
#include "runtime/linking/NativeBindings.h"
#include "runtime/threads/AccessFaults.h"

#include <alloca.h>

namespace jaot {
namespace {

/// Visits each argument's place in `machine`, with the index of the slot that holds its value.
template <class Visit> void forEachArgument(MachineArguments& machine, const Method* method, const Visit& visit) {
  unsigned integerCount = 0, floatCount = 0, slot = 0;
  machine.stackCount = 0;
  for (BasicType type : method->argumentTypes) {
    slot += slotCount(type);
    bool isFloat = type == BasicType::Float || type == BasicType::Double;
    if (isFloat && floatCount < kFloatingArgumentRegisters)
      visit(machine.floats[floatCount++], slot - 1, type);
    else if (!isFloat && integerCount < kIntegerArgumentRegisters)
      visit(machine.integers[integerCount++], slot - 1, type);
    else
      visit(machine.stack[machine.stackCount++], slot - 1, type);
  }
}

[[gnu::noinline]] Result<Slot> invokeWithSlots(Method* method, MachineArguments* machine) {
  auto* slots = static_cast<Slot*>(alloca(sizeof(Slot) * (method->argumentSlots + 1)));
  forEachArgument(*machine, method, [&](uint64_t value, unsigned slot, BasicType type) {
    if (slotCount(type) == 2) slots[slot - 1] = {};
    slots[slot] = fromRegister(value, type);
  });
  return invokeFromJava(method, slots);
}

} // namespace

ExitResult invokeFromCompiled(Method* method, MachineArguments* machine) {
  auto [function, references] = nativeBindings::registerCallOf(method);
  // The limit is also raised for a fault that is yet to be thrown.
  bool isDirect = function && reinterpret_cast<uintptr_t>(machine) >= Thread::current().stackLimit;
  Result<Slot> result = isDirect ? callWithRegisters(method, function, references, machine->integers, machine->floats)
                                 : invokeWithSlots(method, machine);
  return {result->bits, !result.ok()};
}

Result<Slot> callCompiled(Method* method, const Slot* arguments) {
  MachineArguments machine;
  machine.stack = static_cast<uint64_t*>(alloca(sizeof(uint64_t) * method->argumentTypes.size()));
  forEachArgument(machine, method,
                  [&](uint64_t& place, unsigned slot, BasicType /*type*/) { place = arguments[slot].bits; });
  uint64_t integer = enterCompiled(&machine, method);
  if (Thread::current().pendingException.bits) return Thrown{};
  TRY(accessFaults::deliver());
  BasicType type = method->returnType;
  uint64_t bits = type == BasicType::Float || type == BasicType::Double ? machine.floats[0] : integer;
  return fromRegister(bits, type);
}

} // namespace jaot
