#include "runtime/interpreter/Stack.h"
#include "runtime/natives/Builtin.h"

#include <algorithm>
#include <sched.h>

namespace jaot {
namespace {

/// The methods that test a scope and then use its memory are the ones whose names end so.
bool isAccessingMemory(Thread& thread, Class* accessClass) {
  bool found = false;
  walkStack(thread, [&](JavaFrame frame) {
    found = frame.method->holder == accessClass && frame.method->name.ends_with("Internal");
    return !found;
  });
  return found;
}

/// The scope already refuses new accesses, so its memory is safe to free once each thread has been seen outside one.
bool closeScope(Object* self) {
  std::vector<Thread*> unseen;
  for (bool isFirst = true; isFirst || !unseen.empty(); isFirst = false) {
    if (!isFirst) Thread::current().blocking([] { sched_yield(); });
    std::vector<Thread*> inside;
    threads::stopTheWorld([&] {
      threads::forEach([&](Thread& thread) {
        bool matters = isFirst || std::ranges::count(unseen, &thread) > 0;
        if (matters && isAccessingMemory(thread, self->klass)) inside.push_back(&thread);
      });
    });
    unseen = std::move(inside);
  }
  return true;
}

constexpr Builtin kBuiltins[] = {builtin<doNothing>("registerNatives"), builtin<closeScope>("closeScope0")};
const BuiltinClass registration{"jdk/internal/misc/ScopedMemoryAccess", kBuiltins};

} // namespace
} // namespace jaot
