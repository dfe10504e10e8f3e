#include "runtime/library/early/EarlyInitialization.h"

#include "runtime/execution/Observer.h"
#include "runtime/java/Exceptions.h"
#include "runtime/library/early/Remains.h"
#include "runtime/linking/Adoption.h"
#include "runtime/linking/EarlyClasses.h"
#include "runtime/linking/Initialization.h"
#include "runtime/memory/Sections.h"

#include <algorithm>

namespace jaot::early {
namespace {

// These bound a build's time and stack, and what it adds to the file. They are estimates.
constexpr size_t kMostStepsInAll = 30'000'000, kMostBytesInAll = 4 * kMiB, kMostBytesOfOne = 256 * kKiB;
constexpr unsigned kDeepest = 64;

/// Shows the innermost transaction what the interpreter does for it.
class Watcher final : public interpreter::Observer {
  static bool isWatched(const InterpretedFrame& frame) {
    return Transaction::current && Transaction::current->watches(frame);
  }

  void step(InterpretedFrame& frame) override {
    if (isWatched(frame)) static_cast<void>(Transaction::current->admitInstruction(frame));
  }
  Result<> admitCall(InterpretedFrame& caller, Method* callee, const Slot* arguments) override {
    if (callee->kind != MethodKind::Native || !isWatched(caller)) return {};
    return Transaction::current->admitNative(caller, callee, arguments);
  }
  void search(InterpretedFrame& frame) override {
    if (isWatched(frame)) static_cast<void>(Transaction::current->refuse("throws"));
  }
  bool allowsHandlers() const override { return !Transaction::current || isUnchecked; }
  void callOut(InterpretedFrame&, Method*) override {}
  void tryHandler(InterpretedFrame&, ExceptionHandler, HandlerMatch) override {}
  void abandon(InterpretedFrame&) override {}
} watcher;

[[clang::no_destroy]] std::unordered_set<const Class*> refused;
size_t totalBytes = 0;
unsigned depth = 0;

void record(Class* klass, std::string_view refusal) {
  std::string_view text = arenaFor(klass->owner->arena, MetadataSection::ClassFiles).copy(refusal);
  // Made in place, or the snapshot would take its padding from the stack.
  EarlyVerdict& verdict = earlyVerdicts->emplace_back();
  verdict.klass = klass;
  verdict.refusal = text;
  if (!refusal.empty()) refused.insert(klass);
}

bool isCandidate(const Class* klass) {
  // Linking may need any part of method handles, and must not find one half initialised.
  if (klass->isHidden || klass->library.isEvent || klass->library.implementsHandles || isAdoptable(klass)) return false;
  // A mock may replace what an initialiser would call.
  return isOfJdk(klass->module) || !debugging::expectsRedefinition;
}

std::string dependenceOn(const Class* klass) {
  return klass->state == ClassState::Initializing
             ? concat("is in a cycle with that of ", klass->stableName(), ", so their order may matter")
             : concat("needs ", klass->stableName(), ", which is left to the run");
}

Result<> run(Transaction& transaction, Class* klass) {
  if (Transaction::totalSteps > kMostStepsInAll || totalBytes > kMostBytesInAll)
    return transaction.refuse("comes after the build's budget is spent");
  TRY(transaction.add(klass));
  TRY(invoke(klass->initializer, nullptr));
  size_t bytes = keptBytes(transaction);
  if (bytes > kMostBytesOfOne) return transaction.refuse("keeps too much");
  // The boot loader's classes are exempt, as are those that booting has initialised.
  if (Object* object = klass->loader->isBoot() ? nullptr : findDroppable(transaction))
    return transaction.refuse(concat("keeps a ", object->klass->stableName(), " that the program could drop"));
  totalBytes += bytes;
  return {};
}

bool obtain(Class* klass);

/// False if the class is left to the run.
bool tryToInitialize(Class* klass) {
  std::vector<Class*> supertypes = initializedBefore(klass);
  auto missing = std::ranges::find_if_not(supertypes, obtain);
  // A supertype's initialiser may have come to this class.
  if (klass->isInitialized() || refused.contains(klass)) return klass->isInitialized();
  auto unfinished = std::ranges::find_if_not(supertypes, &Class::isInitialized);
  if (!klass->initializer) {
    if (missing != supertypes.end()) return false;
    if (unfinished != supertypes.end()) return Transaction::current->add(klass).ok();
    if (!beginInitialization(klass).ok()) fatal(concat("cannot initialise ", klass->externalName()));
    return endInitialization(klass), true;
  }
  if (unfinished != supertypes.end()) return record(klass, dependenceOn(*unfinished)), false;
  Transaction transaction;
  if (!run(transaction, klass).ok()) static_cast<void>(transaction.refuse("throws"));
  transaction.end();
  record(klass, transaction.refusal());
  return klass->isInitialized();
}

/// Whether the present transaction, or any if there is none, may use the class.
bool obtain(Class* klass) {
  if (klass->isInitialized()) return true;
  if (klass->state == ClassState::Initializing) return Transaction::current && Transaction::current->has(klass);
  if (klass->state == ClassState::Failed || refused.contains(klass) || !isCandidate(klass) || depth == kDeepest)
    return false;
  if (!unchecked([=] { return linkClass(klass); }).ok()) return takePendingException(), false;
  ++depth;
  bool isUsable = tryToInitialize(klass);
  --depth;
  return isUsable;
}

bool awaitsTransaction(Class* klass) {
  return !klass->isInitialized() &&
         (Transaction::current->isWithin(klass) || std::ranges::any_of(initializedBefore(klass), awaitsTransaction));
}

Result<bool> initializeForTransaction(Class* klass) {
  if (!Transaction::current) return false;
  if (!isUnchecked) return obtain(klass) ? Result<bool>(true) : Transaction::current->refuse(dependenceOn(klass));
  if (!awaitsTransaction(klass)) return false;
  return throwNew("java/lang/InternalError", concat("a build has yet to decide on ", klass->externalName()));
}

} // namespace

void initialize(std::span<Method* const> methods) {
  ASSERT(!debugging::interpretsAllFlag && !interpreter::currentObserver);
  for (const EarlyVerdict& verdict : *earlyVerdicts)
    if (!verdict.refusal.empty()) refused.insert(verdict.klass);
  static constinit bool always = true;
  debugging::interpretsAllFlag = &always;
  interpreter::setObserver(&watcher);
  initializeInBuild = initializeForTransaction;
  for (const Method* method : methods)
    if (method->isClassInitializer) obtain(method->holder);
  initializeInBuild = nullptr;
  interpreter::setObserver(nullptr);
  debugging::interpretsAllFlag = nullptr;
}

} // namespace jaot::early
