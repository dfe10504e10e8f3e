#include "codegen/aot/Build.h"

#include "codegen/Linker.h"
#include "codegen/ObjectCache.h"
#include "codegen/Pipeline.h"
#include "codegen/UserPasses.h"
#include "runtime/Strings.h"
#include "runtime/threads/Thread.h"

#include <llvm/Support/ThreadPool.h>

#include <ctime>
#include <semaphore>

namespace jaot::codegen {
namespace {

/// Bounds the memory that translated methods take while they wait for a thread.
constexpr unsigned kWaitingPerThread = 16;

struct Job {
  CompileRequest request;
  Bindings bindings;
  std::unique_ptr<Unit> unit;
  Checked<ObjectCode> object = ObjectCode{};
  size_t instructions = 0;
  double seconds = 0;
};

double secondsOn(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

void compileOnThisThread(Job& job, const Processor& processor, const UserPasses* user) {
  thread_local Pipeline pipeline(processor, user);
  double start = secondsOn(CLOCK_THREAD_CPUTIME_ID);
  job.object = pipeline.compile(*job.unit);
  job.seconds = secondsOn(CLOCK_THREAD_CPUTIME_ID) - start;
}

/// This thread translates, since that needs the VM, and the pool's threads run LLVM.
void compileAll(std::span<Job> jobs, const Processor& processor, unsigned threads, const UserPasses* user) {
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(threads));
  std::counting_semaphore<> room(std::ptrdiff_t{kWaitingPerThread} * pool.getMaxConcurrency());
  // Freeing IR on another thread than made it would have both wait for malloc's lock.
  std::mutex spentLock;
  std::vector<std::unique_ptr<Unit>> spent;
  auto takeSpent = [&] {
    std::lock_guard guard(spentLock);
    return std::exchange(spent, {});
  };
  for (Job& job : jobs) {
    takeSpent().clear();
    Checked<std::unique_ptr<Unit>> unit = translateMethod(job.request, job.bindings, processor);
    if (!unit.ok()) {
      job.object = unit.error();
      continue;
    }
    job.unit = unit.take();
    job.instructions = job.unit->function->getInstructionCount();
    Thread::current().blocking([&] { room.acquire(); });
    pool.async([&] {
      compileOnThisThread(job, processor, user);
      std::lock_guard guard(spentLock);
      spent.push_back(std::move(job.unit));
      room.release();
    });
  }
  Thread::current().blocking([&] { pool.wait(); });
}

Checked<CompiledCode*> install(Job& job, BuildStatistics& statistics) {
  if (!job.object.ok()) return job.object.error();
  CompiledCode* code = TRY(link(job.request, job.object->bytes, job.bindings));
  codeSpace::install(code);

  BuildStatistics::PerTier& tier = code->tier == Tier::Quick ? statistics.quick : statistics.optimized;
  ++tier.methods;
  tier.instructions += job.instructions;
  tier.codeBytes += code->size;
  if (job.object->wasCached) {
    ++statistics.cached;
  } else {
    tier.compiledInstructions += job.instructions;
    tier.compileSeconds += job.seconds;
  }
  return code;
}

void freezeHeap() {
  heap::freeze();
  saveInternedStrings();
}

} // namespace

Checked<BuildStatistics> build(FunctionRef<Plan()> makePlan, const BuildOptions& options, const UserPasses* user) {
  double start = secondsOn(CLOCK_MONOTONIC);
  Processor processor = TRY(Processor::named(options.processor));
  Plan plan = makePlan();
  std::vector<Job> jobs(plan.size());
  for (auto [job, request] : llvm::zip(jobs, plan)) job.request = user ? throughOptimizer(request) : request;

  freezeHeap();
  // A user's pass need not be safe to run on two threads.
  compileAll(jobs, processor, user ? 1 : options.threads, user);
  // Translation may have made constants, and saved code can name only objects that never move.
  freezeHeap();

  BuildStatistics statistics;
  for (Job& job : jobs) {
    Checked<CompiledCode*> code = install(job, statistics);
    if (user && job.instructions && !code.ok()) user->reportFailure(job.request.method, code.error());
    statistics.failed += !code.ok();
    announceCompilation(job.request, code);
  }
  objectCache::prune();
  statistics.seconds = secondsOn(CLOCK_MONOTONIC) - start;
  return statistics;
}

} // namespace jaot::codegen
