// What to compile ahead of time, and how well. LLVM optimises about a tenth as fast as it makes quick code, so each
// tier has a budget, counted in bytes of bytecode.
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
  size_t hot, optimized, quick;
};

constexpr Budget kLibraryBudget{65'000, 260'000, 650'000}, kProgramBudget{80'000, 900'000, 2'500'000};
constexpr size_t kVirtualThreadBytes = 100'000;
/// The least and the most library code that a program adds, and how much for each of its own bytes.
constexpr std::pair<size_t, size_t> kLibraryOverBase{4000, 500'000}, kLibraryAlone{30'000, 1'000'000};
constexpr size_t kLibraryBytesPerProgramByte = 12;
/// What a profile adds to the budget for hot code, and the work that a method needs for a share of that, or for any
/// optimised code.
constexpr size_t kProfiledHotBytes = 200'000;
constexpr uint64_t kWorkOfHotMethod = 1500, kWorkOfWarmMethod = 30;
/// What a method costs beyond its bytecode.
constexpr size_t kMethodOverhead = 20;
/// An initialiser runs once, and a long one is sooner interpreted than paged in.
constexpr size_t kLongestInitializer = 600;

constexpr float kCertain = 1, kWarm = 0.6F, kProbable = 0.3F, kPossible = 0.02F, kNegligible = 0.004F;
/// The library is followed a few calls on from the least likely of the program's methods.
constexpr float kLibraryDepth = 3;

struct CoreClass {
  const char* name;
  float likelihood, hotness;
  bool isForVirtualThreads = false;
};

constexpr CoreClass kCoreClasses[] = {
#define HOT(name) {name, kWarm, kWarm},
#define THREADS(name) {name, kWarm, kWarm, true},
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

/// Linking call sites spins classes, whose methods may have call sites in turn.
void walkWithSpunClasses(Reachability& reachability, llvm::DenseSet<Class*>& known,
                         FunctionRef<bool(Method*, float)> admit) {
  for (bool foundMore = true; foundMore;) {
    reachability.walk(
        [&](Method* method, float likelihood) { return admit(method, likelihood) && isLinked(method->holder); });
    std::vector<Class*> spun;
    forEachClass([&](Class* klass) {
      if (klass->isHidden && known.insert(klass).second) spun.push_back(klass);
    });
    for (Class* klass : spun)
      for (Method& method : klass->methods) reachability.reach(&method, kProbable);
    foundMore = !spun.empty();
  }
}

llvm::DenseSet<Class*> hiddenClasses() {
  llvm::DenseSet<Class*> classes;
  forEachClass([&](Class* klass) {
    if (klass->isHidden) classes.insert(klass);
  });
  return classes;
}

/// Only the JIT knows a program's static handles and can inline them, and a running loop cannot leave saved code.
bool isBetterLeftToJit(const Method* method) {
  MethodTraits traits = traitsOf(method);
  return traits.hasLoops && traits.readsStaticMethodHandle && !method->holder->loader->isBoot();
}

Plan assignTiers(std::vector<Reached> methods, Budget budget) {
  std::erase_if(methods, [](const Reached& reached) {
    Method* method = reached.method;
    MethodTraits traits = traitsOf(method);
    bool isSlowInitializer =
        method->name == "<clinit>" && (traits.hasLoops || method->code().length > kLongestInitializer);
    return (method->compiled && workOf(method) < kWorkOfHotMethod) || isSlowInitializer;
  });

  // A loop cannot leave quick code while it runs, so loops have the first claim on the optimiser.
  constexpr float kLoopPreference = 8, kKnownPreference = 1000;
  std::vector<std::pair<float, Method*>> candidates;
  for (const Reached& reached : methods) {
    float gain = reached.hotness * (traitsOf(reached.method).hasLoops ? kLoopPreference : 1);
    // What is known comes before all that is guessed.
    if (uint64_t work = workOf(reached.method); work >= kWorkOfWarmMethod)
      gain = kKnownPreference * static_cast<float>(work);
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
    bool isKnownHot = workOf(method) >= kWorkOfHotMethod;
    if (isKnownHot ? spend(profiledHot, method)
                   : (!method->profile() || traitsOf(method).hasLoops) && spend(budget.hot, method))
      optimized[method] = Tier::Hot;
    else if (!method->compiled && spend(budget.optimized, method))
      optimized[method] = Tier::Light;
  }

  Plan plan;
  for (const Reached& reached : methods) {
    Method* method = reached.method;
    bool holdsLocals = !method->holder->loader->isBoot() && workOf(method) < kWorkOfHotMethod;
    Tier tier = optimized.lookup_or(method, Tier::Quick);
    if (tier == Tier::Quick && (method->compiled || traitsOf(method).hasLoops || !spend(budget.quick, method)))
      continue;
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
      if (method.data().counter == 0 || method.name == "<clinit>") continue;
      reachability.reach(&method, kProbable);
      constexpr float kCountOfHotMethod = 4000;
      hotness[&method] = std::min(1.0F, static_cast<float>(method.data().counter) / kCountOfHotMethod) * kProbable;
    }
  });
  for (const CoreClass& core : kCoreClasses) {
    if (core.isForVirtualThreads && !jdk::traits().hasVirtualThreads) continue;
    Class* klass = loadClassQuietly(bootLoader(), core.name);
    if (!klass) continue;
    reachability.instantiate(klass, core.likelihood);
    for (Method& method : klass->methods) {
      reachability.reach(&method, core.likelihood);
      hotness[&method] = std::max(hotness[&method], core.hotness);
    }
  }

  size_t bytes = 0;
  llvm::DenseSet<Class*> known = hiddenClasses();
  walkWithSpunClasses(reachability, known, [&](Method* method, float likelihood) {
    return likelihood >= kProbable || (likelihood >= kPossible && (bytes += costOf(method)) < kLibraryBudget.quick / 3);
  });
  std::vector<Reached> methods = reachability.finish();
  // Most of the library's loops are never hot, so what is known counts for more than what the walk guesses.
  constexpr float kTrustInGuess = 0.1F;
  for (Reached& reached : methods)
    reached.hotness = std::max(reached.hotness * kTrustInGuess, hotness.lookup(reached.method));
  Budget budget = kLibraryBudget;
  if (jdk::traits().hasVirtualThreads) budget.optimized += kVirtualThreadBytes;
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
  // Reflection and services reach the rest.
  for (Class* klass : classes)
    for (Method& method : klass->methods) reachability.reach(&method, method.isConstructor ? kPossible : kNegligible);
  walkWithSpunClasses(reachability, known, [&](Method* method, float likelihood) {
    if (!admit(method, likelihood)) return false;
    if (method->isConstructor) reachability.instantiate(method->holder, likelihood);
    return true;
  });
  std::vector<Reached> methods = reachability.finish();
  if (options.hasJit) std::erase_if(methods, [](const Reached& reached) { return isBetterLeftToJit(reached.method); });
  return assignTiers(std::move(methods), kProgramBudget);
}

} // namespace jaot::codegen
