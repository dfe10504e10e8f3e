#include "runtime/frames/Stack.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/threads/Statistics.h"

#include <map>
#include <sched.h>

namespace jaot {
namespace {

/// The methods that test a scope and then use its memory are those whose names end in "Internal".
bool isAccessingMemory(Thread& thread, Class* accessClass) {
  bool found = false;
  walkStack(thread, [&](JavaFrame frame) {
    found = frame.method->holder == accessClass && frame.method->name.ends_with("Internal");
    return !found;
  });
  return found;
}

/// The scope already refuses new accesses, so its memory is safe to free once each thread has been seen outside one.
/// A loop's poll may lie between the test and the access, so a thread that is stopped at a poll must also leave it.
bool closeScope(Object* self) {
  // The threads not yet seen outside an access, each with its `pollEdges` when the scope was closed.
  std::map<Thread*, uint32_t> unseen;
  for (bool isFirst = true; isFirst || !unseen.empty(); isFirst = false) {
    if (!isFirst) Thread::current().blocking([] { sched_yield(); });
    std::map<Thread*, uint32_t> inside;
    threads::stopTheWorld([&] {
      threads::forEach([&](Thread& thread) {
        if (!isFirst && !unseen.contains(&thread)) return;
        uint32_t polls = threads::activityOf(thread).pollEdges, firstPolls = isFirst ? polls : unseen[&thread];
        if ((polls % 2 == 1 && polls == firstPolls) || isAccessingMemory(thread, self->klass))
          inside.emplace(&thread, firstPolls);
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
