#pragma once

namespace jaot::processor {

template <class Work> [[gnu::target("avx2"), gnu::flatten]] auto withWideVectors(Work work) { return work(); }

/// Compiles the work, and all that is inlined in it, for each width of vector, and runs the processor's widest.
template <class Work> auto withBestVectors(Work work) {
  return __builtin_cpu_supports("avx2") ? withWideVectors(work) : work();
}

} // namespace jaot::processor
