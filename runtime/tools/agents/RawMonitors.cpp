// An agent's own locks. They work in any thread, attached or not, and never stop the world from being stopped.
#include "runtime/tools/agents/Functions.h"

#include <condition_variable>
#include <deque>
#include <thread>

namespace jaot::jvmti {
namespace {

/// Plain locks of the system, since they are held across calls into the VM.
struct RawMonitor {
  std::mutex mutex;
  std::condition_variable isFree, hasNews;
  std::thread::id owner;
  unsigned entries = 0;
  /// For each thread that waits and has not been notified, what says so.
  std::deque<bool*> waiters;

  bool isOwned() const { return owner == std::this_thread::get_id(); }

  /// A suspended thread must not come to own it, or the agent that suspended it could not go on.
  void acquire(std::unique_lock<std::mutex>& guard, unsigned count) {
    while (true) {
      isFree.wait(guard, [&] { return entries == 0; });
      auto* self = static_cast<ThreadRecord*>(Thread::attached);
      if (!self || !self->suspended || self->running) break;
      guard.unlock();
      isFree.notify_one();
      futex::wait(self->suspended, 1);
      guard.lock();
    }
    owner = std::this_thread::get_id();
    entries = count;
  }

  void release() {
    owner = {};
    entries = 0;
    isFree.notify_one();
  }
};

template <Status (*Action)(RawMonitor&, std::unique_lock<std::mutex>&, jlong)>
Status withMonitor(jrawMonitorID id, jlong number) {
  if (!id) return JVMTI_ERROR_INVALID_MONITOR;
  auto& monitor = *reinterpret_cast<RawMonitor*>(id);
  std::unique_lock guard(monitor.mutex);
  return Action(monitor, guard, number);
}

Status enter(RawMonitor& monitor, std::unique_lock<std::mutex>& guard, jlong /*unused*/) {
  monitor.isOwned() ? void(++monitor.entries) : monitor.acquire(guard, 1);
  return kOk;
}

Status leave(RawMonitor& monitor, std::unique_lock<std::mutex>& /*guard*/, jlong /*unused*/) {
  if (!monitor.isOwned()) return JVMTI_ERROR_NOT_MONITOR_OWNER;
  if (--monitor.entries == 0) monitor.release();
  return kOk;
}

Status await(RawMonitor& monitor, std::unique_lock<std::mutex>& guard, jlong milliseconds) {
  if (!monitor.isOwned()) return JVMTI_ERROR_NOT_MONITOR_OWNER;
  unsigned entries = monitor.entries;
  bool isNotified = false;
  monitor.waiters.push_back(&isNotified);
  monitor.release();
  if (milliseconds > 0)
    monitor.hasNews.wait_for(guard, std::chrono::milliseconds(std::min<jlong>(milliseconds, INT32_MAX)),
                             [&] { return isNotified; });
  else
    monitor.hasNews.wait(guard, [&] { return isNotified; });
  std::erase(monitor.waiters, &isNotified);
  monitor.acquire(guard, entries);
  return kOk;
}

Status notify(RawMonitor& monitor, std::unique_lock<std::mutex>& /*guard*/, jlong most) {
  if (!monitor.isOwned()) return JVMTI_ERROR_NOT_MONITOR_OWNER;
  for (; most > 0 && !monitor.waiters.empty(); --most, monitor.waiters.pop_front()) *monitor.waiters.front() = true;
  monitor.hasNews.notify_all();
  return kOk;
}

Status checkUnowned(RawMonitor& monitor, std::unique_lock<std::mutex>& /*guard*/, jlong /*unused*/) {
  return monitor.entries && !monitor.isOwned() ? JVMTI_ERROR_NOT_MONITOR_OWNER : kOk;
}

Status create(Environment& /*environment*/, const char& /*name*/, jrawMonitorID& id) {
  return id = reinterpret_cast<jrawMonitorID>(new RawMonitor), kOk;
}

Status destroy(jvmtiEnv* /*environment*/, jrawMonitorID id) {
  Status status = withMonitor<checkUnowned>(id, 0);
  if (status == kOk) delete reinterpret_cast<RawMonitor*>(id);
  return status;
}

} // namespace

void addRawMonitorFunctions(Table& table) {
  table.CreateRawMonitor = exportedAnywhere<create>;
  table.DestroyRawMonitor = destroy;
  table.RawMonitorEnter = [](jvmtiEnv*, jrawMonitorID id) { return withMonitor<enter>(id, 0); };
  table.RawMonitorExit = [](jvmtiEnv*, jrawMonitorID id) { return withMonitor<leave>(id, 0); };
  table.RawMonitorWait = [](jvmtiEnv*, jrawMonitorID id, jlong time) { return withMonitor<await>(id, time); };
  table.RawMonitorNotify = [](jvmtiEnv*, jrawMonitorID id) { return withMonitor<notify>(id, 1); };
  table.RawMonitorNotifyAll = [](jvmtiEnv*, jrawMonitorID id) { return withMonitor<notify>(id, INT64_MAX); };
}

} // namespace jaot::jvmti
