// Which locks threads hold and wait for. As with Stacks.h, all of it needs `heap::inspect`.
#pragma once

#include "runtime/tools/state/Stacks.h"

#include <unordered_map>

namespace jaot {

/// Includes `prepareToInspectThreads`.
void prepareToInspectLocks();

/// What a thread waits for, and the java.lang.Thread that holds it. Either may be null.
struct Wait {
  Object *lock = nullptr, *owner = nullptr;
  /// Otherwise the thread is parked.
  bool isMonitor = false;
};
Wait waitOf(Object* javaThread);
/// The platform thread or the virtual one that holds a monitor, or null.
Object* ownerOfMonitor(Object* object);

struct HeldMonitor {
  Object* object;
  /// The index of the frame that entered it, or -1 if native code did.
  int32_t depth;
  /// The thread has given it up for the length of Object.wait.
  bool isReleased = false;
};

/// Compiled frames keep no list of their monitors. A monitor knows its owner and its count, though, and the bytecode
/// says how many each frame holds. So the monitors are exact, and only within LLVM's code may two change places.
class MonitorFinder {
public:
  /// The stack has its objects. The monitors come from the newest frame, once for each entry.
  std::vector<HeldMonitor> monitorsOf(Object* javaThread, const InspectedStack& stack);

private:
  /// The locked objects that compiled code may name, and so need not keep in its frame.
  const std::vector<Object*>& lockedConstants();
  std::optional<std::vector<Object*>> lockedConstants_;
};

/// The locks of java.util.concurrent, by the java.lang.Thread that holds them. It walks the heap.
std::unordered_multimap<Object*, Object*> findOwnedSynchronizers();

/// Each is a cycle of platform threads, every one waiting for a lock of the next.
std::vector<std::vector<Object*>> findDeadlocks(bool withSynchronizers);

} // namespace jaot
