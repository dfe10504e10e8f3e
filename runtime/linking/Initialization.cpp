#include "runtime/linking/Initialization.h"

#include "runtime/base/Mutex.h"
#include "runtime/base/Options.h"
#include "runtime/java/Call.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/linking/Access.h"
#include "runtime/linking/Adoption.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/EarlyClasses.h"
#include "runtime/linking/LoaderConstraints.h"
#include "runtime/linking/Resolution.h"
#include "runtime/linking/Speculative.h"
#include "runtime/linking/Verification.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/threads/ToolEvents.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

namespace jaot {
namespace {

/// One lock serves every class: it is held only to change a state.
constinit Mutex stateLock{"class states"};
Condition stateChanged;

/// A post-order walk from the class through the supertypes that `follows` accepts, so each comes after its supertypes.
/// Nothing in this file recurses, because a hierarchy may be deeper than the stack.
std::vector<Class*> supertypesFirst(Class* klass, FunctionRef<bool(const Class*)> follows) {
  std::vector<Class*> order;
  std::unordered_set<const Class*> seen;
  // Each class with the number of its direct supertypes that have been tried.
  std::vector<std::pair<Class*, size_t>> path{{klass, 0}};
  while (!path.empty()) {
    auto [current, tried] = path.back();
    ++path.back().second;
    if (tried > current->interfaces.size()) {
      order.push_back(current);
      path.pop_back();
    } else if (Class* next = tried ? current->interfaces[tried - 1] : current->super;
               next && follows(next) && seen.insert(next).second) {
      path.emplace_back(next, 0);
    }
  }
  return order;
}

// These two are what JVMS §5.5 step 7 initialises before a class.

Class* initializedSuperclass(Class* klass) { return klass->isInterface() ? nullptr : klass->super.get(); }

std::vector<Class*> initializedInterfaces(Class* klass) {
  if (klass->isInterface() || klass->interfaces.empty()) return {};
  std::vector<Class*> interfaces =
      supertypesFirst(klass, [](const Class* supertype) { return supertype->isInterface(); });
  interfaces.pop_back();
  std::erase_if(interfaces, [](const Class* interface) { return !interface->hasInstanceBodies; });
  return interfaces;
}

Result<> setConstantFields(Class* klass) {
  if (klass->holdsConstantValues) return {};
  for (Field& field : klass->fields)
    if (field.constantIndex)
      storeValue(klass->mirror(), field.offset, field.type,
                 TRY(resolveConstant(klass->constants, field.constantIndex)));
  klass->holdsConstantValues = true;
  return {};
}

Result<> runInitializers(Class* klass) {
  TRY(initializeInterfacesOf(klass));
  if (klass->library.isEvent) notifyTools(ToolEvent::EventClassInitializing, {.klass = klass});
  Method* initializer = klass->initializer;
  if (!initializer || invoke(initializer, nullptr).ok()) return {};
  return Thrown{};
}

/// Saves a description of the exception, for the cause of later NoClassDefFoundErrors. Keeping the exception itself
/// would keep alive all that it refers to.
void keepFailure(Class* klass, Object* exception) {
  Object *message = detailMessage(exception), *thread = Thread::current().javaThread.get();
  Result<Object*> text =
      newString(concat("Exception ", exception->klass->externalName(), message ? ": " + toModifiedUtf8(message) : "",
                       " [in thread \"", thread ? threads::nameOf(thread) : "", "\"]"));
  if (text.ok()) klass->failure.set(*text);
}

Thrown throwEarlierFailure(Class* klass) {
  Object* cause = nullptr;
  if (Object* text = klass->failure.get()) {
    static_cast<void>(throwNew("java/lang/ExceptionInInitializerError", toModifiedUtf8(text)));
    cause = takePendingException();
  }
  return throwNew("java/lang/NoClassDefFoundError", concat("Could not initialize class ", klass->externalName()),
                  cause);
}

/// Waits for any other thread that is initialising the class, and then claims it if nobody has.
bool claim(Class* klass) {
  Thread& thread = Thread::current();
  bool claimed = false;
  thread.blocking([&] {
    std::lock_guard guard(stateLock);
    stateChanged.wait(stateLock, [&] { return klass->state != ClassState::Initializing; });
    claimed = klass->state == ClassState::Linked;
    if (!claimed) return;
    klass->initializingThread = thread.lockId;
    klass->state = ClassState::Initializing;
  });
  return claimed;
}

void finish(Class* klass, ClassState state) {
  ASSERT(klass->state == ClassState::Initializing && klass->initializingThread == Thread::current().lockId);
  std::lock_guard guard(stateLock);
  klass->initializingThread = 0;
  klass->state = state;
  stateChanged.notifyAll();
}

/// Links a class whose supertypes are already linked.
Result<> linkAlone(Class* klass) {
  ASSERT(!klass->super || klass->super->state != ClassState::Loaded);
  if (klass->state != ClassState::Loaded) return {};
  if (vmOptions.verify && !klass->loader->isBoot() && !isReflectionAccessor(klass)) TRY(verifyMethods(klass));
  TRY(constrainOverrides(klass));
  {
    std::lock_guard guard(stateLock);
    if (klass->state != ClassState::Loaded) return {};
    klass->state = ClassState::Linked;
  }
  if (!resolvingSpeculatively) notifyTools(ToolEvent::ClassLinked, {.klass = klass});
  return {};
}

bool isBeingInitializedHere(const Class* klass) { return klass->initializingThread == Thread::current().lockId; }

bool mayRunInitializer(const Class* klass) {
  Initializers allowed = linkingPolicy.initializers;
  return allowed == Initializers::Any ||
         (klass->loader->isBoot() && (allowed == Initializers::OfBootLoader || !klass->isInterface()));
}

/// Claims the class and then its superclasses, as far as they need it. On failure, those claimed so far fail too.
Result<> claimWithSuperclasses(Class* klass, std::vector<Class*>& claimed) {
  for (; klass && !klass->isInitialized() && !isBeingInitializedHere(klass); klass = initializedSuperclass(klass)) {
    if (!mayRunInitializer(klass) && klass->initializer)
      return throwNew("java/lang/InternalError", concat("a build must not initialise ", klass->externalName()));
    if (!claim(klass)) return klass->isInitialized() ? Result<>{} : throwEarlierFailure(klass);
    claimed.push_back(klass);
    TRY(setConstantFields(klass));
  }
  return {};
}

/// Ends an initialisation that has thrown the pending exception.
Thrown failInitialization(Class* klass) {
  bool isError = pendingExceptionIs("java/lang/Error");
  Object* exception = takePendingException();
  keepFailure(klass, exception);
  finish(klass, ClassState::Failed);
  if (isError) return throwObject(exception);
  static constinit KnownClass wrapper{"java/lang/ExceptionInInitializerError"};
  static constinit KnownMethod wrap{wrapper, "<init>", "(Ljava/lang/Throwable;)V"};
  takePendingException();
  return throwObject(TRY(construct(wrap, exception)));
}

} // namespace

Result<> setAllConstantFields() {
  std::vector<Class*> classes;
  forEachClass([&](Class* klass) { classes.push_back(klass); });
  for (Class* klass : classes) TRY(setConstantFields(klass));
  return {};
}

std::vector<Class*> initializedBefore(Class* klass) {
  std::vector<Class*> supertypes = initializedInterfaces(klass);
  if (Class* super = initializedSuperclass(klass)) supertypes.insert(supertypes.begin(), super);
  return supertypes;
}

Result<> beginInitialization(Class* klass) {
  claim(klass);
  return setConstantFields(klass);
}

void endInitialization(Class* klass) { finish(klass, ClassState::Initialized); }

void undoInitialization(Class* klass) {
  for (Field& field : klass->fields)
    if (field.isStatic()) storeValue(klass->mirror(), field.offset, field.type, {});
  KnownField<Object*>{known::classClass, "enumConstants"}.set(klass->mirror(), nullptr);
  klass->holdsConstantValues = false;
  klass->initializingThread = 0;
  klass->state = ClassState::Linked;
}

Result<> linkClass(Class* klass) {
  auto isUnlinked = [](const Class* type) { return type->state == ClassState::Loaded; };
  if (!isUnlinked(klass)) return {};
  for (Class* type : supertypesFirst(klass, isUnlinked)) TRY(linkAlone(type));
  return {};
}

Result<> runInitialization(Class* klass) {
  ASSERT_MAY_SAFEPOINT();
  if (initializeInBuild && TRY(initializeInBuild(klass))) return {};
  if (isBeingInitializedHere(klass)) return {};
  TRY(linkClass(klass));
  std::vector<Class*> claimed;
  Result<> outcome = claimWithSuperclasses(klass, claimed);
  for (Class* type : std::views::reverse(claimed)) {
    if (outcome.ok() && runInitializers(type).ok())
      finish(type, ClassState::Initialized);
    else
      outcome = failInitialization(type);
  }
  return outcome;
}

Result<> initializeInterfacesOf(Class* klass) {
  for (Class* interface : initializedInterfaces(klass)) TRY(initializeClass(interface));
  return {};
}

void initializeIfTrivial(Class* klass) {
  if (awaitsAdoption(klass)) return;
  std::vector<Class*> chain;
  for (; klass && klass->state == ClassState::Linked && !klass->initializer && !klass->library.isEvent;
       klass = initializedSuperclass(klass))
    chain.push_back(klass);
  if (klass && !klass->isInitialized()) return;
  for (Class* type : std::views::reverse(chain)) {
    std::vector<Class*> interfaces = initializedInterfaces(type);
    std::ranges::for_each(interfaces, initializeIfTrivial);
    if (!std::ranges::all_of(interfaces, &Class::isInitialized)) return;
    if (!runInitialization(type).ok()) return static_cast<void>(takePendingException());
  }
}

} // namespace jaot
