#include "runtime/library/jni/Monitors.h"

#include "runtime/base/Mutex.h"
#include "runtime/java/Exceptions.h"
#include "runtime/sync/Monitor.h"
#include "runtime/threads/ThreadHooks.h"

#include <algorithm>
#include <atomic>

namespace jaot::jni {
namespace {

struct Entry {
  /// A `lockId`, which a virtual thread takes with it from one carrier to another.
  uint32_t owner;
  Object* object;

  bool operator==(const Entry&) const = default;
};

constinit Mutex lock{"JNI monitors"};
constinit std::vector<Entry> entries;
/// Lets a thread that ends skip the lock while the list is empty.
std::atomic<bool> hasEntries = false;

const RootSet roots{RootSet::Strength::Strong, [](RootSet::Visitor visit) {
                      for (Entry& entry : entries) entry.object = visit(entry.object);
                    }};

void releaseMonitors(Thread& thread) {
  ASSERT(&thread == Thread::attached);
  if (!hasEntries.load(std::memory_order_relaxed)) return;
  std::lock_guard guard(lock);
  std::erase_if(entries, [self = thread.lockId](Entry entry) {
    if (entry.owner == self && monitor::isHeld(entry.object)) static_cast<void>(monitor::exit(entry.object));
    return entry.owner == self;
  });
  hasEntries.store(!entries.empty(), std::memory_order_relaxed);
}

const ThreadHook releaseAtEnd{ThreadEvent::LockOwnerEnding, releaseMonitors};

} // namespace

Result<> enterMonitor(Object* object) {
  if (!object) return throwNullPointer();
  monitor::enter(object);
  std::lock_guard guard(lock);
  entries.push_back({Thread::current().lockId, object});
  hasEntries.store(true, std::memory_order_relaxed);
  return {};
}

void forEachMonitorOf(uint32_t lockId, FunctionRef<void(Object*)> visit) {
  for (Entry entry : entries)
    if (entry.owner == lockId) visit(entry.object);
}

Result<> exitMonitor(Object* object) {
  if (!object) return throwNullPointer();
  TRY(monitor::exit(object));
  std::lock_guard guard(lock);
  auto newest = std::find(entries.rbegin(), entries.rend(), Entry{Thread::current().lockId, object});
  if (newest != entries.rend()) entries.erase(newest.base() - 1);
  hasEntries.store(!entries.empty(), std::memory_order_relaxed);
  return {};
}

} // namespace jaot::jni
