// What to compile ahead of time, and at which tier. LLVM's time grows with the bytecode, and baseline code costs size,
// so each tier has a budget, counted in bytes of bytecode.
//
// The budgets were chosen for the build times and sizes in docs/performance.md. The other numbers are estimates.
#include "codegen/aot/Build.h"
#include "codegen/aot/Reachability.h"
#include "codegen/translate/JdkProfile.h"
#include "runtime/java/Exceptions.h"
#include "runtime/library/early/EarlyInitialization.h"
#include "runtime/library/jdk/MainMethod.h"
#include "runtime/library/jdk/StartMethods.h"
#include "runtime/linking/Adoption.h"
#include "runtime/linking/Initialization.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/Resolution.h"
#include "runtime/model/MethodTraits.h"
#include "runtime/model/Profile.h"

#include <cmath>

namespace jaot::codegen {
namespace {

struct Budget {
  size_t hot, light, baseline;
};

constexpr Budget kLibraryBudget{90'000, 330'000, 500'000}, kProgramBudget{200'000, 1'000'000, 1'000'000};
/// The bytecode of a program that is searched for calls. It bounds the time that planning takes.
constexpr size_t kMostWalkedBytes = 6'000'000;
/// The least and the most library code that a program adds, with and without a base image, and how much for each of
/// its own bytes. A small program then builds quickly, and a large one gets about as much again as the base image has.
constexpr std::pair<size_t, size_t> kLibraryOverBase{4000, 500'000}, kLibraryAlone{30'000, 1'000'000};
constexpr size_t kLibraryBytesPerProgramByte = 12;
/// A separate budget for the methods that a profile shows to be hot.
constexpr size_t kProfiledHotBytes = 200'000;
/// The Profile::work from which a method gets hot code, which is the number of calls at which the JIT would compile
/// it; and the work from which it is optimised before all methods without a profile.
constexpr uint64_t kWorkOfHotMethod = 1500, kWorkOfWarmMethod = 30;
/// The frequencies from which a method of the library may get light code, and hot code. Most of what a program can
/// reach there never runs.
constexpr float kLeastForLight = 1, kLeastForHot = 16;
/// The frequency that a method gets for all of the work in the JDK's profile, so that 2 millionths earn light code.
constexpr float kFrequencyOfAllWork = 600'000;
/// What this part of the programs runs gets light code however little it does, since the counters of baseline code
/// would dirty saved pages in every run.
constexpr float kNearlyAll = 0.9F;
/// What loops multiply a method's frequency by. It was fitted along with the factors of Reachability.cpp.
constexpr float kLoopPreference = 2;
/// The fixed cost of compiling a method, in bytes of bytecode; near that of the JIT's cost model.
constexpr size_t kMethodOverhead = 20;
/// An initialiser runs once, so interpreting a longer one takes less time than paging in its code.
constexpr size_t kLongestInitializer = 600;

/// Likelihoods that a method runs. They rank methods, and are not calibrated probabilities.
constexpr float kCertain = 1, kLikely = 0.5F, kProbable = 0.3F, kPossible = 0.02F, kNegligible = 0.004F;
/// Library methods are admitted down to kNegligible divided by this, which is a few calls beyond the least likely of
/// the program's methods.
constexpr float kLibraryDepth = 3;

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

/// Reflection loads the types of annotations and of their elements, which no instruction need name. A run that has to
/// unpack one class of the JDK pays as much as for a hundred page faults.
void loadAnnotationTypes() {
  llvm::SetVector<Class*> classes;
  forEachClass([&](Class* klass) { classes.insert(klass); });
  for (size_t next = 0; next < classes.size(); ++next) {
    Class* klass = classes[next];
    if (!klass->constants || awaitsAdoption(klass)) continue;
    auto load = [&](std::string_view type) {
      type = llvm::StringRef(type).ltrim('[');
      if (!type.starts_with('L') || !type.ends_with(';')) return;
      if (Class* named = loadClassSpeculatively(klass->loader, type.substr(1, type.size() - 2))) classes.insert(named);
    };
    forEachAnnotation(klass->pool, klass->attributes, load);
    for (const Field& field : klass->fields) forEachAnnotation(klass->pool, field.attributes(), load);
    for (const Method& method : klass->methods) {
      forEachAnnotation(klass->pool, method.attributes(), load);
      if (klass->is(kAccAnnotation)) load(returnDescriptor(method.descriptor));
    }
  }
}

struct Candidate {
  Method* method;
  /// The rank, first by what a profile counted and then by estimate.
  std::pair<float, float> gain;
  /// The best tier that it is worth.
  Tier ceiling;
};

Candidate appraise(const Reached& reached) {
  Method* method = reached.method;
  bool loops = hasLoops(method);
  uint64_t work = workOf(method);
  float frequency =
      reached.frequency * (loops ? kLoopPreference : 1) + jdkProfile::usageOf(method).work * kFrequencyOfAllWork;
  Tier ceiling = Tier::Hot;
  if (method->holder->loader->isBoot() && work < kWorkOfWarmMethod)
    ceiling = frequency >= kLeastForHot ? Tier::Hot : frequency >= kLeastForLight ? Tier::Light : Tier::Baseline;
  if (work > 0 && work < kWorkOfHotMethod && !loops) ceiling = std::min(ceiling, Tier::Light);
  if ((method->isClassInitializer && work < kWorkOfHotMethod) || method->code().length > kMostCompiledBytecodes)
    ceiling = Tier::Baseline;
  // A long method does more in each call, but not in proportion.
  float size = std::sqrt(static_cast<float>(costOf(method)));
  return {method, {work >= kWorkOfWarmMethod ? static_cast<float>(work) / size : 0, frequency / size}, ceiling};
}

bool isOptimized(const Method* method) { return method->compiled && method->compiled->tier != Tier::Baseline; }

/// Whether a build should leave a method as it is. Only the program's own profile improves on the base image's LLVM.
bool isSettled(const Method* method) {
  if (workOf(method) >= kWorkOfHotMethod) return false;
  return isOptimized(method) || (method->isClassInitializer && method->code().length > kLongestInitializer);
}

/// Runs the initialisers that qualify, the likeliest first. Those need no code then.
void initializeEarly(std::vector<Reached>& methods) {
  std::vector<Method*> awaited;
  for (const Reached& reached : methods)
    if (reached.method->isClassInitializer && !reached.method->holder->isInitialized())
      awaited.push_back(reached.method);
  early::initialize(awaited);
  llvm::DenseSet<Method*> tried(llvm::from_range, awaited);
  std::erase_if(methods, [&](const Reached& reached) {
    return tried.contains(reached.method) && reached.method->holder->isInitialized();
  });
}

/// Code lies in the order of its plan. What every start runs gets no counters, which would dirty saved pages.
std::vector<Reached> withStartFirst(std::span<const Reached> methods) {
  llvm::MapVector<Method*, Reached> ordered;
  for (Method* method : jdk::startMethods())
    if (method->kind == MethodKind::Bytecode) ordered[method] = {method, kCertain, kLeastForLight};
  for (const Reached& reached : methods)
    if (auto [place, isNew] = ordered.insert({reached.method, reached}); !isNew)
      place->second.frequency = std::max(place->second.frequency, reached.frequency);
  return {ordered.values().begin(), ordered.values().end()};
}

TierReason reasonFor(const Method* method, Tier tier, Tier ceiling) {
  using enum TierReason;
  if (tier != Tier::Baseline)
    return workOf(method) >= kWorkOfWarmMethod ? BusyInProfile : tier == Tier::Hot ? ExpectedHot : ExpectedWarm;
  if (ceiling != Tier::Baseline) return OptimizerBudgetSpent;
  return method->code().length > kMostCompiledBytecodes ? TooLarge : method->isClassInitializer ? RunsOnce : SeldomRuns;
}

Plan assignTiers(std::span<const Reached> methods, Budget budget) {
  std::vector<Candidate> candidates;
  for (const Reached& reached : methods)
    if (!isSettled(reached.method))
      candidates.push_back(appraise(reached));
    else if (!reached.method->compiled)
      reached.method->tierReason = TierReason::RunsOnce;
  std::vector<Candidate> ranked = candidates;
  std::ranges::sort(ranked, std::greater(), &Candidate::gain);

  auto spend = [](size_t& left, const Method* method) {
    bool isAffordable = costOf(method) <= left;
    if (isAffordable) left -= costOf(method);
    return isAffordable;
  };
  llvm::DenseMap<Method*, Tier> optimized;
  size_t profiledHot = kProfiledHotBytes;
  for (auto [method, gain, ceiling] : ranked) {
    if (ceiling == Tier::Hot && spend(workOf(method) >= kWorkOfHotMethod ? profiledHot : budget.hot, method))
      optimized[method] = Tier::Hot;
    else if (ceiling >= Tier::Light && !isOptimized(method) && spend(budget.light, method))
      optimized[method] = Tier::Light;
  }

  Plan plan;
  for (auto [method, gain, ceiling] : candidates) {
    bool holdsLocals = !method->holder->loader->isBoot() && workOf(method) < kWorkOfHotMethod;
    Tier tier = optimized.lookup_or(method, Tier::Baseline);
    // Baseline code has no tests for a class that awaits adoption.
    if (tier == Tier::Baseline && method->compiled) continue;
    if (tier == Tier::Baseline && (awaitsAdoption(method->holder) || !spend(budget.baseline, method))) {
      method->tierReason = awaitsAdoption(method->holder) ? TierReason::AwaitsLoader : TierReason::BudgetSpent;
      continue;
    }
    method->tierReason = reasonFor(method, tier, ceiling);
    plan.push_back({.method = method, .tier = tier, .aheadOfTime = true, .holdsLocals = holdsLocals});
  }
  return plan;
}

} // namespace

Plan planLibrary() {
  Reachability reachability;
  // A run's profile starts after the VM is restored, which repeats some of booting, initialisers too. This comes before
  // linking call sites, since that runs more Java code.
  llvm::DenseSet<Method*> ranInBoot;
  forEachClass([&](Class* klass) {
    for (Method& method : klass->methods)
      if (method.data().counter) {
        ranInBoot.insert(&method);
        reachability.reach(&method, kProbable);
      }
  });
  // What most programs use lies together, classes and code alike, so that a short run maps few pages.
  jdkProfile::forEachClassName([&](std::string_view name) {
    Class* klass = loadClassSpeculatively(bootLoader(), name);
    if (!klass) return;
    for (Method& method : klass->methods)
      if (!method.isClassInitializer || !klass->isInitialized())
        reachability.reach(&method, jdkProfile::usageOf(&method).programs);
  });
  llvm::DenseSet<Class*> known = hiddenClasses();
  walkWithGeneratedClasses(reachability, known, [&](Method* method, float) {
    return method->holder->isHidden || ranInBoot.contains(method) || jdkProfile::usageOf(method).programs > 0;
  });
  std::vector<Reached> methods = reachability.finish();
  // The profile knows better than the walk, but not of hidden classes.
  for (Reached& reached : methods)
    if (!reached.method->holder->isHidden)
      reached.frequency = jdkProfile::usageOf(reached.method).programs >= kNearlyAll ? kLeastForLight : 0;
  initializeEarly(methods);
  loadAnnotationTypes();
  return assignTiers(withStartFirst(methods), kLibraryBudget);
}

Plan planProgram(std::span<Class* const> classes, std::span<Class* const> mainClasses, const BuildOptions& options) {
  auto [least, most] = options.standsAlone ? kLibraryAlone : kLibraryOverBase;
  size_t programBytes = 0;
  for (Class* klass : classes)
    for (Method& method : klass->methods) programBytes += method.code().length;
  size_t libraryBytes = 0, walkedBytes = 0;
  auto admit = [&](Method* method, float likelihood) {
    if (workOf(method) > 0) return true;
    if (!method->holder->loader->isBoot()) return (walkedBytes += costOf(method)) < kMostWalkedBytes;
    // A JDK tool that the program calls counts as part of it.
    size_t libraryLimit = least + std::max(programBytes, walkedBytes) * kLibraryBytesPerProgramByte;
    if (likelihood < kNegligible / kLibraryDepth || libraryBytes > std::min(libraryLimit, most)) return false;
    if (!method->compiled) libraryBytes += costOf(method);
    return true;
  };

  Reachability reachability;
  llvm::DenseSet<Class*> known = hiddenClasses();
  for (Class* mainClass : mainClasses) {
    reachability.reach(jdk::mainMethodOf(mainClass), kCertain);
    reachability.initialize(mainClass, kCertain);
  }
  forEachClass([&](Class* klass) {
    for (Method& method : klass->methods)
      if (workOf(&method) > 0) reachability.reach(&method, kCertain);
  });
  for (Class* provider : options.providers) reachability.construct(provider, kLikely);
  // Any other method of the program may be reached by reflection.
  for (Class* klass : classes)
    for (Method& method : klass->methods) reachability.reach(&method, method.isConstructor ? kPossible : kNegligible);
  walkWithGeneratedClasses(reachability, known, [&](Method* method, float likelihood) {
    if (!admit(method, likelihood)) return false;
    if (method->isConstructor) reachability.instantiate(method->holder, likelihood);
    return true;
  });
  std::vector<Reached> methods = reachability.finish();
  initializeEarly(methods);
  loadAnnotationTypes();
  return assignTiers(options.standsAlone ? withStartFirst(methods) : methods, kProgramBudget);
}

} // namespace jaot::codegen
