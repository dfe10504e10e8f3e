#include "runtime/frames/Stack.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Arrays.h"
#include "runtime/java/Call.h"
#include "runtime/java/Exceptions.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/Prepared.h"

namespace jaot {
namespace {

constinit KnownClass controllerClass{"java/security/AccessController"},
    contextClass{"java/security/AccessControlContext"}, domainClass{"java/security/ProtectionDomain"},
    plainAction{"java/security/PrivilegedAction"}, throwingAction{"java/security/PrivilegedExceptionAction"};
constinit KnownMethod runPlain{plainAction, "run"}, runThrowing{throwingAction, "run"};
constinit KnownField<Object*> domainsField{contextClass, "context"},
    privilegedContextField{contextClass, "privilegedContext"},
    inheritedContextField{known::thread, "inheritedAccessControlContext"};
constinit KnownField<bool> isPrivilegedField{contextClass, "isPrivileged"},
    isAuthorizedField{contextClass, "isAuthorized"};

/// The arguments of a call of executePrivileged. The library expects the VM to read them from that method's locals,
/// which compiled frames do not keep, so the VM replaces the method. This lies on the stack, and so keeps `context`
/// alive.
struct PrivilegedCall {
  Object* context;
  Mirror* caller;
};
constinit thread_local const PrivilegedCall* newestPrivilegedCall = nullptr;

template <KnownMethod& Run> Result<Object*> executePrivileged(Object* action, Object* context, Mirror* caller) {
  if (!action) return throwNullPointer();
  PrivilegedCall privileged{context, caller};
  const PrivilegedCall* previous = std::exchange(newestPrivilegedCall, &privileged);
  Result<Object*> result = callVirtual<Object*>(Run, action);
  newestPrivilegedCall = previous;
  return result;
}

Result<Object*> domainOf(Class* klass) {
  TRY(ensureDefined(klass));
  return klass->protectionDomain.get();
}

Result<Object*> getProtectionDomain(Mirror* caller) { return domainOf(caller->reflected); }

/// The classes on the stack down to the newest privileged call, and its caller, without those of the boot loader.
std::vector<Class*> classesInEffect() {
  std::vector<Class*> classes;
  auto add = [&](Class* klass) {
    if (!klass->loader->isBoot() && (classes.empty() || classes.back() != klass)) classes.push_back(klass);
  };
  Class* controller = controllerClass;
  walkStack(Thread::current(), [&](JavaFrame frame) {
    add(frame.method->holder);
    return frame.method->holder != controller || frame.method->name != "executePrivileged";
  });
  if (newestPrivilegedCall && newestPrivilegedCall->caller) add(newestPrivilegedCall->caller->reflected);
  return classes;
}

/// A context outlives the call, and can be checked without a security manager, so it needs the real domains even
/// where that means having prepared classes defined.
Result<Object*> getStackAccessControlContext() {
  // One class for each run of frames with the same domain.
  std::vector<Class*> owners;
  for (Class* klass : classesInEffect()) {
    Object* domain = TRY(domainOf(klass));
    if (domain && (owners.empty() || owners.back()->protectionDomain.get() != domain)) owners.push_back(klass);
  }
  const PrivilegedCall* privileged = newestPrivilegedCall;
  if (owners.empty() && privileged && !privileged->context) return nullptr;

  TRY(initializeClass(contextClass));
  Object* context = TRY(heap::allocateInstance(contextClass));
  if (!owners.empty()) domainsField.set(context, TRY(mapToArray(domainClass, owners, domainOf)));
  if (privileged) privilegedContextField.set(context, privileged->context);
  isPrivilegedField.set(context, privileged != nullptr);
  isAuthorizedField.set(context, true);
  return context;
}

Object* getInheritedAccessControlContext() { return inheritedContextField.get(Thread::current().javaThread.get()); }

constexpr Builtin kBuiltins[] = {
    builtin<executePrivileged<runPlain>>(
        "executePrivileged",
        "(Ljava/security/PrivilegedAction;Ljava/security/AccessControlContext;Ljava/lang/Class;)Ljava/lang/Object;"),
    builtin<executePrivileged<runThrowing>>("executePrivileged",
                                            "(Ljava/security/PrivilegedExceptionAction;Ljava/security/"
                                            "AccessControlContext;Ljava/lang/Class;)Ljava/lang/Object;"),
    builtin<getProtectionDomain>("getProtectionDomain"),
    builtin<doNothing>("ensureMaterializedForStackWalk"),
    builtin<getStackAccessControlContext>("getStackAccessControlContext"),
    builtin<getInheritedAccessControlContext>("getInheritedAccessControlContext"),
};
const BuiltinClass registration{"java/security/AccessController", kBuiltins};

} // namespace
} // namespace jaot
