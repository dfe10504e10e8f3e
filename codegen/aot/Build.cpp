#include "codegen/aot/Build.h"

#include "codegen/link/Linker.h"
#include "codegen/optimize/UserPasses.h"
#include "codegen/pipeline/Pipeline.h"
#include "runtime/base/Mutex.h"
#include "runtime/baseline/Baseline.h"
#include "runtime/code/Dependencies.h"
#include "runtime/code/DirectCalls.h"
#include "runtime/heap/Heap.h"
#include "runtime/linking/Placeholder.h"
#include "runtime/threads/Thread.h"

#include <llvm/Support/ThreadPool.h>

#include <semaphore>

namespace jaot::codegen {
namespace {

/// Bounds the memory that translated methods take while they wait for a thread. An estimate, of enough to keep the
/// threads busy while one large method is translated.
constexpr unsigned kWaitingPerThread = 16;

struct Job {
  CompileRequest request;
  Bindings bindings;
  std::unique_ptr<Unit> unit;
  Checked<ObjectCode> object = ObjectCode{};
  bool isTranslated = false;
};

void compileOnThisThread(Job& job, const Processor& processor, const UserPasses* user) {
  thread_local Pipeline pipeline(processor, user);
  job.object = pipeline.compile(*job.unit);
}

/// This thread translates, since that needs the VM, and the pool's threads run LLVM.
void compileAll(std::span<Job> jobs, const Processor& processor, const BuildOptions& options, const UserPasses* user) {
  // A user's pass need not be safe to run on two threads.
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(user ? 1 : options.threads));
  std::counting_semaphore<> room(std::ptrdiff_t{kWaitingPerThread} * pool.getMaxConcurrency());
  // Compiled units come back to this thread to be freed. On a worker that would contend for this thread's malloc arena.
  Mutex finishedLock{"compiled units"};
  std::vector<std::unique_ptr<Unit>> finished;
  auto takeFinished = [&] {
    std::lock_guard guard(finishedLock);
    return std::exchange(finished, {});
  };
  for (Job& job : jobs) {
    options.progress("compiling methods", &job - jobs.data(), jobs.size());
    takeFinished().clear();
    if (job.request.tier == Tier::Baseline) {
      baseline::resolveOperands(job.request.method);
      continue;
    }
    Checked<std::unique_ptr<Unit>> unit = translateMethod(job.request, job.bindings, processor);
    if (!unit.ok()) {
      job.object = unit.error();
      continue;
    }
    job.unit = unit.take();
    job.isTranslated = true;
    Thread::current().blocking([&] { room.acquire(); });
    pool.async([&] {
      compileOnThisThread(job, processor, user);
      std::lock_guard guard(finishedLock);
      finished.push_back(std::move(job.unit));
      room.release();
    });
  }
  Thread::current().blocking([&] { pool.wait(); });
}

Checked<CompiledCode*> install(Job& job, BuildStatistics& statistics) {
  if (!job.object.ok()) return job.object.error();
  Method* method = job.request.method;
  bool isBaseline = job.request.tier == Tier::Baseline;
  dependencies::install(
      TRY(isBaseline ? baseline::compileToSave(method) : link(job.request, job.object->bytes, job.bindings)));
  ++(isBaseline ? statistics.baseline : statistics.optimized);
  statistics.cached += job.object->wasCached;
  return method->compiled.get();
}

void optimizeAnyway(CompileRequest& request, TierReason reason) {
  if (request.tier != Tier::Baseline) return;
  request.tier = Tier::Light;
  request.method->tierReason = reason;
}

/// Baseline code has no intrinsics, so the methods that it would call in their place get LLVM's code, which is the
/// intrinsic.
void addIntrinsics(Plan& plan) {
  forEachClass([&](Class* klass) {
    for (Method& method : klass->methods)
      if (method.kind == MethodKind::Native && method.intrinsic && !method.compiled)
        plan.push_back({.method = &method, .tier = Tier::Baseline, .aheadOfTime = true});
  });
  for (CompileRequest& request : plan)
    if (request.method->intrinsic) optimizeAnyway(request, TierReason::Intrinsic);
}

} // namespace

Checked<BuildStatistics> build(FunctionRef<Plan()> makePlan, const BuildOptions& options, const UserPasses* user) {
  Processor processor = TRY(Processor::named(options.processor));
  options.progress("choosing methods", 0, 0);
  Plan plan = makePlan();
  placeholder::finishLinking();
  if (!user) addIntrinsics(plan);
  std::vector<Job> jobs(plan.size());
  for (auto [job, request] : llvm::zip(jobs, plan)) {
    job.request = request;
    // Baseline code would skip the user's passes.
    if (user) optimizeAnyway(job.request, TierReason::UserPasses);
    // Without a JIT, nothing would replace withdrawn code.
    job.request.mayAssume = options.hasJit;
  }

  heap::freeze();
  compileAll(jobs, processor, options, user);
  // Translation may have made constants, and saved code can name only objects that never move.
  heap::freeze();

  options.progress("linking", 0, 0);
  BuildStatistics statistics{.firstAddress = kCodeBase + codeSpace::used().size()};
  for (Job& job : jobs) {
    Checked<CompiledCode*> code = install(job, statistics);
    if (user && job.isTranslated && !code.ok()) user->reportFailure(job.request.method, code.error());
    if (!job.request.method->compiled) job.request.method->tierReason = TierReason::Declined;
    announceCompilation(job.request, code);
  }
  directCalls::bind();
  return statistics;
}

} // namespace jaot::codegen
