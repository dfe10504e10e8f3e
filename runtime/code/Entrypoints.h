// The one table through which compiled code reaches the runtime. Its addresses are the same in every process.
#pragma once

#include "runtime/memory/Layout.h"

namespace jaot {

enum class Entrypoint : uint8_t {
#define ENTRYPOINT(name, ...) name,
#include "runtime/code/Entrypoints.def"
};

enum class EntrypointKind : uint8_t { Pure, Reads, Leaf, Polls, Stops, Throws, Raises };
/// End fills the rest of a list of parameters.
enum class EntrypointType : uint8_t { End, Void, I1, I32, I64, F32, F64, Obj, Ptr };

constexpr bool isLeaf(EntrypointKind kind) { return kind <= EntrypointKind::Leaf; }

constexpr const char* nameOf(Entrypoint entrypoint) {
  constexpr const char* kNames[] = {
#define ENTRYPOINT(name, ...) #name,
#include "runtime/code/Entrypoints.def"
  };
  return kNames[static_cast<size_t>(entrypoint)];
}

constexpr size_t kEntrypointStubSize = 32;

/// The `entry` of a method that has no compiled code. It also serves native, abstract and intrinsic methods.
constexpr uintptr_t interpreterEntry() { return kEntrypointBase; }

/// Calls the C function that is its `nest` argument, with the arguments that are in registers, and lets collections
/// happen meanwhile. It needs `threads::hasCheapTransitions`.
constexpr uintptr_t nativeCallEntry() { return kEntrypointBase + kPageSize - kEntrypointStubSize; }

constexpr uintptr_t addressOf(Entrypoint entrypoint) {
  return kEntrypointBase + (static_cast<size_t>(entrypoint) + 1) * kEntrypointStubSize;
}

void installEntrypoints();

} // namespace jaot
