#include "runtime/tools/state/ServiceThread.h"

#include "runtime/java/Exceptions.h"
#include "runtime/sync/JavaThread.h"

namespace jaot {

Result<> ServiceThread::start() {
  if (hasStarted_.exchange(true)) return {};
  Result<> started = threads::startService(name_, [this] { run(); });
  hasStarted_ = started.ok();
  return started;
}

void ServiceThread::wake() {
  ++changes_;
  futex::wake(changes_);
}

void ServiceThread::post(Task task) {
  std::lock_guard guard(lock_);
  tasks_.push_back(std::move(task));
  wake();
}

void ServiceThread::repeat(Result<> (*task)(), int64_t milliseconds) {
  std::lock_guard guard(lock_);
  repeated_ = task;
  period_ = milliseconds;
  wake();
}

void ServiceThread::run() {
  while (true) {
    std::unique_lock guard(lock_);
    uint32_t seen = changes_;
    std::vector<Task> tasks = std::exchange(tasks_, {});
    if (repeated_) tasks.emplace_back(repeated_);
    bool repeats = repeated_;
    guard.unlock();
    for (const Task& task : tasks)
      if (!task().ok()) takePendingException();
    Thread::current().blocking(
        [&] { futex::wait(changes_, seen, repeats ? Deadline::afterMillis(period_) : Deadline{}); });
  }
}

} // namespace jaot
