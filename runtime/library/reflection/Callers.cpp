#include "runtime/library/reflection/Callers.h"

#include "runtime/frames/Stack.h"
#include "runtime/java/Locations.h"

namespace jaot {
namespace {

/// The JDK spins lambda forms as hidden classes, and ships the common ones in classes named Holder.
bool isLambdaForm(Method* method) {
  std::string_view holder = method->holder->name;
  return method->isHidden && holder.starts_with("java/lang/invoke/") &&
         (holder.starts_with("java/lang/invoke/LambdaForm$") || holder.ends_with("$Holder"));
}

} // namespace

bool isCallMachinery(Method* method) {
  if (method->kind >= MethodKind::InvokeBasic || isLambdaForm(method)) return true;
  if (method->name == "invoke" && method->holder->name == "java/lang/reflect/Method") return true;
  return extendsBootClass(method->holder, "jdk/internal/reflect/MethodAccessorImpl");
}

Class* callerClass(unsigned depth) {
  Class* caller = nullptr;
  walkStack(Thread::current(), [&](JavaFrame frame) {
    // Method.invoke is itself caller-sensitive, so its frame counts when it is the method that wants its caller.
    bool isAsking = depth > 0 && frame.method->isCallerSensitive;
    if (!isAsking && isCallMachinery(frame.method)) return true;
    if (depth-- == 0) caller = frame.method->holder;
    return !caller;
  });
  return caller;
}

Object* latestUserDefinedLoader() {
  Object* found = nullptr;
  walkStack(Thread::current(), [&](JavaFrame frame) {
    Class* holder = frame.method->holder;
    if (!isJdkLoader(holder->loader) && !extendsBootClass(holder, "jdk/internal/reflect/MagicAccessorImpl"))
      found = holder->loader->object.get();
    return !found;
  });
  return found;
}

} // namespace jaot
