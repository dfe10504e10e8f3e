#include "runtime/execution/WithdrawalStress.h"

#include "runtime/base/Mutex.h"
#include "runtime/code/Dependencies.h"
#include "runtime/frames/Frames.h"
#include "runtime/model/Loader.h"

#include <map>
#include <random>
#include <unistd.h>

namespace jaot::withdrawalStress {
namespace {

// Each withdrawal costs a compile, so these bound a run at a few times its usual length.
constexpr unsigned kMostPerProgramMethod = 4, kMostPerLibraryMethod = 1;
constexpr unsigned kProgramOdds = 12, kLibraryOdds = 300;
constexpr unsigned kPeriodMicroseconds = 2000;
/// Deeper records seldom hold frames that will run again soon.
constexpr unsigned kMostFrames = 8;

constinit Mutex lock{"withdrawal stress"};
/// The keys are never followed, so an unloaded method does no harm.
[[clang::no_destroy]] std::map<const Method*, unsigned> withdrawals;

/// One time in so many.
bool happens(unsigned odds) {
  static thread_local std::minstd_rand random(gettid());
  return random() % odds == 0;
}

bool isOfProgram(const CompiledCode* code) { return !code->method->holder->loader->isBoot(); }

/// One of the newest compiled frames' code, or null.
CompiledCode* pickFrom(const Thread& thread) {
  unsigned seen = 0;
  for (const FrameRecord* record = thread.topFrame; record && seen < kMostFrames; record = record->caller, ++seen) {
    if (record->kind != FrameRecord::Kind::Exit) continue;
    const FrameLink* link = &static_cast<const ExitFrame*>(record)->link;
    for (; isCompiledCode(link->returnAddress) && seen < kMostFrames; link = link->callerLink, ++seen) {
      CompiledCode* code = findReturnSite(link->returnAddress).code;
      if (code->state == CodeState::Withdrawn || !happens(isOfProgram(code) ? kProgramOdds : kLibraryOdds)) continue;
      std::lock_guard guard(lock);
      if (withdrawals[code->method]++ < (isOfProgram(code) ? kMostPerProgramMethod : kMostPerLibraryMethod))
        return code;
    }
  }
  return nullptr;
}

constexpr std::string_view kReason = "chosen at random";

void runPicker() {
  while (true) {
    Thread::current().blocking([] { usleep(kPeriodMicroseconds); });
    threads::stopTheWorld([] {
      threads::forEach([](Thread& thread) {
        if (CompiledCode* code = pickFrom(thread)) dependencies::withdraw(code, kReason);
      });
    });
  }
}

} // namespace

void start() {
  if (!threads::startInternal("jaot stress", runPicker)) fatal("cannot start the thread of -XX:+StressWithdrawal");
}

void perturb() {
  // Most tests are in loops, and should not each walk the stack.
  static std::atomic<unsigned> testsSinceWithdrawal = 0;
  constexpr unsigned kEagerTests = 2000, kLaterPeriod = 101;
  if (unsigned count = testsSinceWithdrawal++; count > kEagerTests && count % kLaterPeriod != 0) return;
  CompiledCode* code = pickFrom(Thread::current());
  if (!code) return;
  testsSinceWithdrawal = 0;
  if (isOfProgram(code) && happens(2))
    dependencies::Change(kReason).withdrawCodeOf(code->method);
  else
    dependencies::withdraw(code, kReason);
}

} // namespace jaot::withdrawalStress
