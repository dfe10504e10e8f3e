// What threads need of the processor.
#pragma once

#include <ProcessorImpl.h>

namespace jaot::processor {

/// Sets the thread register, through which compiled code finds the current Thread.
void setThreadRegister(void* thread);
/// Reads at an offset from the thread register. The compiler never reuses an earlier result.
template <class T> inline T loadFromThread(uintptr_t offset);

/// Switches to the stack whose pointer is in `*pointer`, and stores the current stack's pointer there.
void exchangeStack(void** pointer);
/// Prepares a stack on which `exchangeStack` starts `body`, and gives its pointer. `body` must not return.
void* newStack(void* base, void (*body)());

inline const void* stackPointer();

// The interrupted code's registers, from the context that a signal handler is given.
uintptr_t programCounterOf(const void* signalContext);
uintptr_t stackPointerOf(const void* signalContext);
uintptr_t framePointerOf(const void* signalContext);
/// Makes interrupted compiled code go on as if it had called a function, which must not return.
void divertToCall(void* signalContext, uintptr_t function, uintptr_t returnAddress);

/// Goes in the body of a spin loop.
inline void relax();

/// Compiles `work`, and all that is inlined in it, for each width of vector, and runs this processor's widest.
template <class Work> auto withBestVectors(Work work);

} // namespace jaot::processor
