// What to compile ahead of time, and at which tier. LLVM makes light code about a quarter as fast as quick code, and
// hot code an eighth as fast, so each tier has a budget, counted in bytes of bytecode.
//
// No number in this file was measured by itself. The budgets are estimates, from those rates (docs/compiler.md) and the
// build times in docs/performance.md; the rest say what they were estimated from.
#include "codegen/aot/Build.h"
#include "codegen/aot/Reachability.h"
#include "runtime/base/ReleaseTraits.h"
#include "runtime/java/Exceptions.h"
#include "runtime/library/jdk/MainMethod.h"
#include "runtime/linking/Initialization.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/Resolution.h"
#include "runtime/model/MethodTraits.h"
#include "runtime/model/Profile.h"

#include <cmath>

namespace jaot::codegen {
namespace {

struct Budget {
  size_t hot, light, quick;
};

constexpr Budget kLibraryBudget{65'000, 260'000, 650'000}, kProgramBudget{80'000, 900'000, 2'500'000};
/// More light code on a JDK with virtual threads, for the THREADS of CoreClasses.def.
constexpr size_t kVirtualThreadBytes = 100'000;
/// The least and the most library code that a program adds, with and without a base image, and how much for each of
/// its own bytes. A small program then builds quickly, and a large one gets about as much again as the base image has.
constexpr std::pair<size_t, size_t> kLibraryOverBase{4000, 500'000}, kLibraryAlone{30'000, 1'000'000};
constexpr size_t kLibraryBytesPerProgramByte = 12;
/// A separate budget for the methods that a profile shows to be hot.
constexpr size_t kProfiledHotBytes = 200'000;
/// The Profile::work from which a method gets hot code, which is the number of calls at which the JIT would compile
/// it; and the work from which it is optimised before all methods without a profile.
constexpr uint64_t kWorkOfHotMethod = 1500, kWorkOfWarmMethod = 30;
/// The fixed cost of compiling a method, in bytes of bytecode; near that of the JIT's cost model.
constexpr size_t kMethodOverhead = 20;
/// An initialiser runs once, so interpreting a longer one takes less time than paging in its code.
constexpr size_t kLongestInitializer = 600;

/// Likelihoods that a method runs. They rank methods, and are not calibrated probabilities.
constexpr float kCertain = 1, kLikely = 0.6F, kProbable = 0.3F, kPossible = 0.02F, kNegligible = 0.004F;
/// Library methods are admitted down to kNegligible divided by this, which is a few calls beyond the least likely of
/// the program's methods.
constexpr float kLibraryDepth = 3;

struct CoreClass {
  const char* name;
  float likelihood, hotness;
  bool isForVirtualThreads = false;
};

constexpr CoreClass kCoreClasses[] = {
#define HOT(name) {name, kLikely, kLikely},
#define THREADS(name) {name, kLikely, kLikely, true},
#define COMMON(name) {name, kProbable, 0},
#include "codegen/aot/CoreClasses.def"
};

size_t costOf(const Method* method) { return method->code().length + kMethodOverhead; }

uint64_t workOf(const Method* method) { return method->profile() ? method->profile()->work(method) : 0; }

/// Only verified code can be analysed. A class that fails throws again when the program reaches it.
bool isLinked(Class* klass) {
  if (linkClass(klass).ok()) return true;
  takePendingException();
  return false;
}

/// Linking call sites generates hidden classes, whose methods may have call sites in turn.
void walkWithGeneratedClasses(Reachability& reachability, llvm::DenseSet<Class*>& known,
                              FunctionRef<bool(Method*, float)> admit) {
  for (bool foundMore = true; foundMore;) {
    reachability.walk(
        [&](Method* method, float likelihood) { return admit(method, likelihood) && isLinked(method->holder); });
    std::vector<Class*> generated;
    forEachClass([&](Class* klass) {
      if (klass->isHidden && known.insert(klass).second) generated.push_back(klass);
    });
    for (Class* klass : generated)
      for (Method& method : klass->methods) reachability.reach(&method, kProbable);
    foundMore = !generated.empty();
  }
}

llvm::DenseSet<Class*> hiddenClasses() {
  llvm::DenseSet<Class*> classes;
  forEachClass([&](Class* klass) {
    if (klass->isHidden) classes.insert(klass);
  });
  return classes;
}

/// Only the JIT knows a program's static handles and can inline them, and a running loop is slow to leave saved code.
bool isBetterLeftToJit(const Method* method) {
  MethodTraits traits = traitsOf(method);
  return traits.hasLoops && traits.readsStaticMethodHandle && !method->holder->loader->isBoot();
}

Plan assignTiers(std::vector<Reached> methods, Budget budget) {
  std::erase_if(methods, [](const Reached& reached) {
    Method* method = reached.method;
    MethodTraits traits = traitsOf(method);
    bool isSlowInitializer =
        method->isClassInitializer && (traits.hasLoops || method->code().length > kLongestInitializer);
    return (method->compiled && workOf(method) < kWorkOfHotMethod) || isSlowInitializer;
  });

  // A running loop is slow to leave its code, and cannot without a JIT, so loops come first. The first factor is about
  // the iterations of a short loop; the second only has to put profiled methods before all others.
  constexpr float kLoopPreference = 8, kProfilePreference = 1000;
  std::vector<std::pair<float, Method*>> candidates;
  for (const Reached& reached : methods) {
    float gain = reached.hotness * (traitsOf(reached.method).hasLoops ? kLoopPreference : 1);
    if (uint64_t work = workOf(reached.method); work >= kWorkOfWarmMethod)
      gain = kProfilePreference * static_cast<float>(work);
    if (gain > 0) candidates.emplace_back(gain / std::sqrt(static_cast<float>(costOf(reached.method))), reached.method);
  }
  std::ranges::sort(candidates, std::greater());
  auto spend = [](size_t& left, const Method* method) {
    bool isAffordable = costOf(method) <= left;
    if (isAffordable) left -= costOf(method);
    return isAffordable;
  };
  llvm::DenseMap<Method*, Tier> optimized;
  size_t profiledHot = kProfiledHotBytes;
  for (Method* method : llvm::make_second_range(candidates)) {
    bool isProfiledHot = workOf(method) >= kWorkOfHotMethod;
    if (isProfiledHot ? spend(profiledHot, method)
                      : (!method->profile() || traitsOf(method).hasLoops) && spend(budget.hot, method))
      optimized[method] = Tier::Hot;
    else if (!method->compiled && spend(budget.light, method))
      optimized[method] = Tier::Light;
  }

  Plan plan;
  for (const Reached& reached : methods) {
    Method* method = reached.method;
    bool holdsLocals = !method->holder->loader->isBoot() && workOf(method) < kWorkOfHotMethod;
    Tier tier = optimized.lookup_or(method, Tier::Baseline);
    if (tier == Tier::Baseline && (method->compiled || !spend(budget.quick, method))) continue;
    plan.push_back({.method = method, .tier = tier, .aheadOfTime = true, .holdsLocals = holdsLocals});
  }
  return plan;
}

} // namespace

Plan planLibrary() {
  Reachability reachability;
  // Linking call sites will run more Java code, so first note what has run until now.
  llvm::DenseMap<Method*, float> hotness;
  forEachClass([&](Class* klass) {
    for (Method& method : klass->methods) {
      if (method.data().counter == 0 || method.isClassInitializer) continue;
      reachability.reach(&method, kProbable);
      // A few hundred calls during boot.
      constexpr float kCountOfHotMethod = 4000;
      hotness[&method] = std::min(1.0F, static_cast<float>(method.data().counter) / kCountOfHotMethod) * kProbable;
    }
  });
  for (const CoreClass& core : kCoreClasses) {
    if (core.isForVirtualThreads && !jdk::traits().hasVirtualThreads) continue;
    Class* klass = loadClassSpeculatively(bootLoader(), core.name);
    if (!klass) continue;
    reachability.instantiate(klass, core.likelihood);
    for (Method& method : klass->methods) {
      reachability.reach(&method, core.likelihood);
      hotness[&method] = std::max(hotness[&method], core.hotness);
    }
  }

  size_t bytes = 0;
  llvm::DenseSet<Class*> known = hiddenClasses();
  walkWithGeneratedClasses(reachability, known, [&](Method* method, float likelihood) {
    return likelihood >= kProbable || (likelihood >= kPossible && (bytes += costOf(method)) < kLibraryBudget.quick / 3);
  });
  std::vector<Reached> methods = reachability.finish();
  // Most of the library's loops are never hot, so the counters and CoreClasses.def outweigh the walk's estimate.
  constexpr float kWeightOfEstimate = 0.1F;
  for (Reached& reached : methods)
    reached.hotness = std::max(reached.hotness * kWeightOfEstimate, hotness.lookup(reached.method));
  Budget budget = kLibraryBudget;
  if (jdk::traits().hasVirtualThreads) budget.light += kVirtualThreadBytes;
  return assignTiers(std::move(methods), budget);
}

Plan planProgram(std::span<Class* const> classes, Class* mainClass, const BuildOptions& options) {
  auto [least, most] = options.standsAlone ? kLibraryAlone : kLibraryOverBase;
  size_t programBytes = 0;
  for (Class* klass : classes)
    for (Method& method : klass->methods) programBytes += method.code().length;
  size_t libraryBytes = 0, walkedBytes = 0;
  auto admit = [&](Method* method, float likelihood) {
    if (method->profile()) return true;
    if (!method->holder->loader->isBoot()) return (walkedBytes += costOf(method)) < kProgramBudget.quick;
    // A JDK tool that the program calls counts as part of it.
    size_t libraryLimit = least + std::max(programBytes, walkedBytes) * kLibraryBytesPerProgramByte;
    if (likelihood < kNegligible / kLibraryDepth || libraryBytes > std::min(libraryLimit, most)) return false;
    if (!method->compiled) libraryBytes += costOf(method);
    return true;
  };

  Reachability reachability;
  llvm::DenseSet<Class*> known = hiddenClasses();
  if (mainClass) {
    reachability.reach(jdk::mainMethodOf(mainClass), kCertain);
    reachability.initialize(mainClass, kCertain);
  }
  forEachClass([&](Class* klass) {
    for (Method& method : klass->methods)
      if (method.profile()) reachability.reach(&method, kCertain);
  });
  // Any other method of the program may be reached by reflection or as a service.
  for (Class* klass : classes)
    for (Method& method : klass->methods) reachability.reach(&method, method.isConstructor ? kPossible : kNegligible);
  walkWithGeneratedClasses(reachability, known, [&](Method* method, float likelihood) {
    if (!admit(method, likelihood)) return false;
    if (method->isConstructor) reachability.instantiate(method->holder, likelihood);
    return true;
  });
  std::vector<Reached> methods = reachability.finish();
  if (options.hasJit) std::erase_if(methods, [](const Reached& reached) { return isBetterLeftToJit(reached.method); });
  return assignTiers(std::move(methods), kProgramBudget);
}

} // namespace jaot::codegen
