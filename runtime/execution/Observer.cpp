#include "runtime/execution/Observer.h"

#include "runtime/execution/Handlers.h"

#include <array>

namespace jaot::interpreter {
namespace {

HANDLER(observeStep) {
  SAVE();
  if (Observer* observer = currentObserver) observer->step(*frame);
  if (Thread::current().pendingException.bits) GO(dispatchException);
  GO(kOwnHandlers[*pc]);
}

} // namespace

std::array<Handler, kOpcodeCount> writableHandlers asm("jaot_interpreter_handlers") = std::to_array(kOwnHandlers);

void setObserver(Observer* observer) {
  currentObserver = observer;
  for (unsigned opcode = 0; opcode < kOpcodeCount; ++opcode)
    std::atomic_ref{writableHandlers[opcode]} = observer ? observeStep : kOwnHandlers[opcode];
}

} // namespace jaot::interpreter
