// Speculative resolution, which compilers use. It shares the interpreter's code, but runs no Java code, and a failure
// throws nothing and is not remembered.
#pragma once

#include "runtime/java/Exceptions.h"
#include "runtime/linking/Policy.h"
#include "runtime/threads/Thread.h"

namespace jaot {

inline constinit thread_local bool resolvingSpeculatively [[gnu::tls_model("initial-exec")]] = false;

/// Whether a loader's code may run now. Only then is a failure to find a class final.
inline bool mayAskLoaders() { return !resolvingSpeculatively && linkingPolicy.asksLoaders; }

/// Throws java.lang.<error>. A speculative resolution only fails.
inline Thrown failLinkage(std::string_view error, std::string_view message, Object* cause = nullptr) {
  return resolvingSpeculatively ? Thrown{} : throwNew(concat("java/lang/", error), message, cause);
}

template <class Work> auto speculatively(const Work& work) -> std::optional<decltype(work().take())> {
  bool wasSpeculative = std::exchange(resolvingSpeculatively, true);
  Object* pending = takePendingException();
  auto result = work();
  Thread::current().pendingException = pending;
  resolvingSpeculatively = wasSpeculative;
  if (!result.ok()) return std::nullopt;
  return result.take();
}

} // namespace jaot
