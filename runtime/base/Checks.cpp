#include "runtime/base/Checks.h"

namespace jaot {
namespace {

constinit thread_local unsigned noSafepointDepth [[gnu::tls_model("initial-exec")]] = 0;

} // namespace

void failCheck(const char* condition, const char* file, int line) {
  fatal(concat(file, ':', line, ": check failed: ", condition));
}

// These are never inlined. A fiber can change threads during a call, and a compiler would keep the first thread's
// address of a thread-local across it.
[[gnu::noinline]] void NoSafepointScope::enter() { ++noSafepointDepth; }
[[gnu::noinline]] void NoSafepointScope::leave() { --noSafepointDepth; }
[[gnu::noinline]] bool NoSafepointScope::isActive() { return noSafepointDepth != 0; }

} // namespace jaot
