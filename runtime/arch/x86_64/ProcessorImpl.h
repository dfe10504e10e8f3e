#pragma once

#include <cstdint>

namespace jaot::processor {

/// The thread register is the base of %gs, which leaves all general registers to compiled code.
template <class T> [[gnu::always_inline]] inline T loadFromThread(uintptr_t offset) {
  return *reinterpret_cast<volatile T __seg_gs*>(offset);
}

[[gnu::always_inline]] inline const void* stackPointer() {
  const void* pointer;
  asm volatile("mov %%rsp, %0" : "=r"(pointer));
  return pointer;
}

inline void relax() { __builtin_ia32_pause(); }

template <class Work> [[gnu::target("avx2"), gnu::flatten]] auto withAvx2(Work work) { return work(); }

template <class Work> auto withBestVectors(Work work) {
  return __builtin_cpu_supports("avx2") ? withAvx2(work) : work();
}

} // namespace jaot::processor
