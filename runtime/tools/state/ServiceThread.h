#pragma once

#include "runtime/base/Mutex.h"
#include "runtime/base/Result.h"
#include "runtime/os/Futex.h"

#include <functional>
#include <vector>

namespace jaot {

/// A daemon that runs Java code for those who cannot, such as the collector. Make it a global that is never destroyed.
class ServiceThread {
public:
  using Task = std::function<Result<>()>;

  constexpr explicit ServiceThread(const char* name) : name_(name) {}

  /// Does nothing if it runs already.
  Result<> start();
  /// Never a safepoint. An exception of the task is dropped, as there is nobody to tell.
  void post(Task task);
  /// From now on the thread also runs this task after each such time without another. Null ends that.
  void repeat(Result<> (*task)(), int64_t milliseconds = 0);
  /// For that task itself.
  void setPeriod(int64_t milliseconds) { period_ = milliseconds; }

private:
  void run();
  void wake();

  const char* name_;
  Mutex lock_{"service tasks"};
  std::vector<Task> tasks_;
  Result<> (*repeated_)() = nullptr;
  std::atomic<int64_t> period_ = 0;
  futex::Word changes_ = 0;
  std::atomic<bool> hasStarted_ = false;
};

} // namespace jaot
