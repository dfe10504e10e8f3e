// Compilers resolve with the same code as the interpreter, but must run no Java code and leave no trace of a failure.
#pragma once

#include "runtime/java/Exceptions.h"
#include "runtime/threads/Thread.h"

namespace jaot {

inline constinit thread_local bool resolvingQuietly [[gnu::tls_model("initial-exec")]] = false;

/// Throws java.lang.<error>; a quiet resolution just fails.
inline Thrown failLinkage(std::string_view error, std::string_view message, Object* cause = nullptr) {
  return resolvingQuietly ? Thrown{} : throwNew(concat("java/lang/", error), message, cause);
}

template <class Work> auto quietly(const Work& work) -> std::optional<decltype(work().take())> {
  bool wasQuiet = std::exchange(resolvingQuietly, true);
  Object* pending = takePendingException();
  auto result = work();
  Thread::current().pendingException = pending;
  resolvingQuietly = wasQuiet;
  if (!result.ok()) return std::nullopt;
  return result.take();
}

} // namespace jaot
