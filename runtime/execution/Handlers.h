// What the interpreter's instruction handlers share.
//
// Each handler is a function that ends by tail-calling the next, so the interpreter's state stays in registers.
// `top` caches the top operand: `sp` points to that operand's slot, whose memory is stale until `SAVE`. A long or
// double takes two slots, and its value is in the upper one. A handler's rare cases are further handlers, so that
// the common case needs no stack frame.
#pragma once

#include "frontend/bytecode/Instruction.h"
#include "runtime/execution/Interpreter.h"
#include "runtime/java/Exceptions.h"
#include "runtime/linking/Resolution.h"
#include "runtime/model/Profile.h"

namespace jaot::interpreter {

#define HANDLER_PARAMETERS                                                                                             \
  const uint8_t *pc, Slot *sp, Slot *locals, InterpretedFrame *frame, Slot top, RuntimePool *constants
/// The chain of handlers returns when the frame that C++ called does, with its result or with an exception pending.
#define HANDLER(name) [[clang::preserve_none]] Slot name(HANDLER_PARAMETERS)

using Handler = Slot (*[[clang::preserve_none]])(HANDLER_PARAMETERS);
/// What each opcode does.
extern const Handler kOwnHandlers[kOpcodeCount];
/// The dispatch table, which holds either kOwnHandlers or the observer's handler. Observer.cpp writes it through an
/// alias. It is declared const so that the compiler folds the load into the jump; a stale entry does no harm.
extern const Handler kHandlers[kOpcodeCount] asm("jaot_interpreter_handlers");

#define GO(...) [[clang::musttail]] return (__VA_ARGS__)(pc, sp, locals, frame, top, constants)
#define NEXT(length)                                                                                                   \
  do {                                                                                                                 \
    pc += (length);                                                                                                    \
    GO(kHandlers[*pc]);                                                                                                \
  } while (false)

/// Writes the state that is in registers to the frame, for a stack walk or a collection.
#define SAVE() (frame->pc = pc, frame->sp = sp, *sp = top)

/// Yields a Result's value, or goes on with its exception. The frame must have been saved.
#define CHECK(...)                                                                                                     \
  ({                                                                                                                   \
    auto checked = (__VA_ARGS__);                                                                                      \
    if (!checked.ok()) [[unlikely]]                                                                                    \
      GO(dispatchException);                                                                                           \
    checked.take();                                                                                                    \
  })

#define THROW(thrown)                                                                                                  \
  do {                                                                                                                 \
    SAVE();                                                                                                            \
    static_cast<void>(thrown);                                                                                         \
    GO(dispatchException);                                                                                             \
  } while (false)

/// Replaces `popped` slots by a value of `pushed` slots. With none pushed, `value` is ignored.
[[gnu::always_inline]] inline void replace(Slot*& sp, Slot& top, unsigned popped, unsigned pushed, Slot value = {}) {
  if (popped == 0) *sp = top;
  sp += static_cast<ptrdiff_t>(pushed) - popped;
  top = pushed ? value : *sp;
}

inline uint16_t operand16(const uint8_t* pc) {
  uint16_t bits;
  std::memcpy(&bits, pc + 1, sizeof bits);
  return __builtin_bswap16(bits);
}

/// Notes which way a branch or switch went, numbered as by `Profile::countsAt`.
[[gnu::always_inline]] inline void countOutcome(const InterpretedFrame* frame, const uint8_t* pc, size_t outcome) {
  if (const Profile* profile = frame->data->profile)
    addToCount(profile->countsAt(pc - frame->body->code.bytecode)[outcome]);
}

/// Further bits of `readyUses`. With the first, a call needs more than the entry's method to find its target. With
/// the second, the entry holds the CallSite of a signature-polymorphic method.
constexpr uint16_t kSlowCall = 1 << 15, kLinkedPolymorphicCall = 1 << 14;

inline void markReady(PoolEntry& entry, Use use, uint16_t further = 0) {
  uint16_t bits = 1 << static_cast<unsigned>(use) | further;
  if ((entry.readyUses & bits) != bits) entry.readyUses.addBits(bits);
}

/// Searches the frames for a handler of the pending exception.
HANDLER(dispatchException);
HANDLER(raiseNullPointer);
/// At a loop's header, when the method's counter has overflowed or a poll is due.
HANDLER(backEdgeSlowPath);

// Invocation.cpp
HANDLER(invokeVirtual);
HANDLER(invokeSpecial);
HANDLER(invokeStatic);
HANDLER(invokeInterface);
HANDLER(invokeDynamic);
HANDLER(returnInt);
HANDLER(returnValue);
HANDLER(returnVoid);

// ObjectInstructions.cpp
HANDLER(loadConstant);
HANDLER(getField);
HANDLER(putField);
HANDLER(getStatic);
HANDLER(putStatic);
HANDLER(newInstance);
HANDLER(newArray);
HANDLER(newMultiArray);
HANDLER(storeReferenceElement);
HANDLER(checkCast);
HANDLER(instanceOf);
HANDLER(throwOperand);
HANDLER(enterMonitor);
HANDLER(exitMonitor);

} // namespace jaot::interpreter
