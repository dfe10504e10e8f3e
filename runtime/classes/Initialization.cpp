#include "runtime/classes/Initialization.h"

#include "runtime/Strings.h"
#include "runtime/classes/Access.h"
#include "runtime/classes/Creation.h"
#include "runtime/classes/Known.h"
#include "runtime/classes/LoaderConstraints.h"
#include "runtime/classes/Quiet.h"
#include "runtime/classes/Resolution.h"
#include "runtime/classes/Verification.h"
#include "runtime/interpreter/Call.h"
#include "runtime/jdk/Release.h"
#include "runtime/threads/JavaThread.h"
#include "runtime/vm/Options.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace jaot {
namespace {

/// One lock serves every class: it is held only to change a state.
std::mutex stateLock;
std::condition_variable stateChanged;

Method* initializerOf(Class* klass) { return klass->findMethod("<clinit>", "()V"); }

void addInitializedInterfaces(Class* klass, std::vector<Class*>& supertypes, std::vector<Class*>& visited) {
  for (Class* interface : klass->interfaces) {
    if (std::ranges::count(visited, interface)) continue;
    visited.push_back(interface);
    addInitializedInterfaces(interface, supertypes, visited);
    if (std::ranges::any_of(interface->methods, [](Method& method) { return !method.is(kAccAbstract | kAccStatic); }))
      supertypes.push_back(interface);
  }
}

/// The superclass, and the superinterfaces that have default methods, in the order of JVMS §5.5 step 7.
std::vector<Class*> initializedFirst(Class* klass) {
  if (klass->isInterface() || !klass->super) return {};
  std::vector<Class*> supertypes{klass->super}, visited;
  addInitializedInterfaces(klass, supertypes, visited);
  return supertypes;
}

Result<> setConstantFields(Class* klass) {
  for (Field& field : klass->fields)
    if (field.constantIndex)
      storeValue(klass->mirror(), field.offset, field.type, TRY(resolveConstant(klass, field.constantIndex)));
  return {};
}

Result<> runInitializers(Class* klass) {
  TRY(setConstantFields(klass));
  for (Class* supertype : initializedFirst(klass)) TRY(initializeClass(supertype));
  Method* initializer = initializerOf(klass);
  if (!initializer || invoke(initializer, nullptr).ok()) return {};
  return Thrown{};
}

/// Later uses of the class name what went wrong as their cause, without keeping the original alive.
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
    std::unique_lock guard(stateLock);
    stateChanged.wait(guard, [&] { return klass->state != ClassState::Initializing; });
    claimed = klass->state == ClassState::Linked;
    if (!claimed) return;
    klass->initializingThread = thread.lockId;
    klass->state = ClassState::Initializing;
  });
  return claimed;
}

void finish(Class* klass, ClassState state) {
  std::lock_guard guard(stateLock);
  klass->initializingThread = 0;
  klass->state = state;
  stateChanged.notify_all();
}

} // namespace

Result<> linkClass(Class* klass) {
  if (klass->state != ClassState::Loaded) return {};
  if (klass->super) TRY(linkClass(klass->super));
  for (Class* interface : klass->interfaces) TRY(linkClass(interface));
  if (vmOptions.verify && !klass->loader->isBoot() && !isReflectionAccessor(klass)) TRY(verifyMethods(klass));
  TRY(constrainOverrides(klass));
  std::lock_guard guard(stateLock);
  if (klass->state != ClassState::Loaded) return {};
  klass->state = ClassState::Linked;
  recordImplementations(klass);
  return {};
}

Result<> runInitialization(Class* klass) {
  if (klass->initializingThread == Thread::current().lockId) return {};
  TRY(linkClass(klass));
  if (makingSnapshot && initializerOf(klass) && !jdk::mayInitializeInSnapshot(klass))
    return throwNew("java/lang/InternalError", concat("a build must not initialise ", klass->externalName()));
  if (!claim(klass)) return klass->isInitialized() ? Result<>{} : throwEarlierFailure(klass);

  if (runInitializers(klass).ok()) {
    finish(klass, ClassState::Initialized);
    return {};
  }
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

void initializeIfTrivial(Class* klass) {
  if (klass->state != ClassState::Linked || initializerOf(klass)) return;
  std::vector<Class*> supertypes = initializedFirst(klass);
  std::ranges::for_each(supertypes, initializeIfTrivial);
  if (std::ranges::all_of(supertypes, &Class::isInitialized) && !runInitialization(klass).ok()) takePendingException();
}

} // namespace jaot
