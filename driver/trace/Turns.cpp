#include "driver/trace/Turns.h"

#include "driver/common/Files.h"
#include "runtime/java/Known.h"

#include <filesystem>
#include <unistd.h>

namespace jaot::trace {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// A thread that computes in native code may never sleep, so the wait has a limit. Both times are estimates.
constexpr auto kLongestWait = 2s;
constexpr auto kPollInterval = 300us;

constinit KnownField<int64_t> threadId{known::thread, "tid"};

bool othersSleep() {
  std::error_code error;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task", error)) {
    if (task.path().filename() == concat(gettid())) continue;
    Checked<std::string> status = readFile(task.path() / "stat");
    // A thread that has just ended may have woken one that was looked at already.
    if (!status.ok()) return false;
    std::string_view state = std::string_view(*status).substr(status->rfind(')') + 1);
    if (!state.starts_with(" S")) return false;
  }
  return true;
}

} // namespace

std::unique_lock<Mutex> Turns::lock() {
  ++contenders_;
  std::unique_lock guard(mutex_);
  --contenders_;
  return guard;
}

void Turns::end() {
  ASSERT(mutex_.isHeld());
  hasEnded_ = true;
  changed_.notify_all();
}

bool Turns::isNext(const Thread& thread) const {
  ASSERT(mutex_.isHeld());
  auto next = waiting_.upper_bound(lastId_);
  return (next == waiting_.end() ? waiting_.begin() : next)->second == &thread;
}

void Turns::pass() {
  ASSERT_MAY_SAFEPOINT();
  Thread& self = Thread::current();
  int64_t id = self.javaThread.get() ? threadId.get(self.javaThread.get()) : 0;
  self.blocking([&] {
    std::unique_lock guard = lock();
    if (holder_ == &self) holder_ = nullptr;
    auto place = waiting_.emplace(id, &self);
    Clock::time_point arrival = Clock::now();
    while (!hasEnded_) {
      if (!isNext(self)) {
        changed_.wait(guard);
        continue;
      }
      // The threads are not looked at in one instant, so one pass can miss a thread that another woke meanwhile.
      bool isSettled = true;
      for (int pass = 0; pass < 2 && isSettled; ++pass) isSettled = othersSleep();
      if ((isSettled && contenders_ == 0) || Clock::now() > std::max(arrival, turnStart_) + kLongestWait) break;
      changed_.wait_for(guard, kPollInterval);
    }
    waiting_.erase(place);
    holder_ = &self;
    left_ = kBudget;
    lastId_ = id;
    turnStart_ = Clock::now();
    changed_.notify_all();
  });
}

} // namespace jaot::trace
