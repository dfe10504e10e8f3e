// What threads need of the processor and its calling convention.
#pragma once

#include <cstdint>

namespace jaot::processor {

/// Makes `thread` the address that compiled code finds at the base of %gs.
void setThreadRegister(void* thread);
template <class T> [[gnu::always_inline]] inline T loadFromThread(uintptr_t offset) {
  return *reinterpret_cast<volatile T __seg_gs*>(offset);
}

/// Goes on where the stack in `*pointer` left off, and leaves the present one there.
void exchangeStack(void** pointer);
/// A stack pointer that `exchangeStack` starts `body` with. That must not return.
void* newStack(void* base, void (*body)());

/// The interrupted instruction, from the context that a signal handler is given.
uintptr_t programCounterOf(const void* signalContext);

[[gnu::always_inline]] inline const void* stackPointer() {
  const void* pointer;
  asm volatile("mov %%rsp, %0" : "=r"(pointer));
  return pointer;
}

/// Goes in the body of a spin loop.
inline void relax() { __builtin_ia32_pause(); }

} // namespace jaot::processor
