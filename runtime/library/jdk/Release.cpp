#include "runtime/library/jdk/Release.h"

#include "runtime/linking/Loading.h"

#include <algorithm>

namespace jaot::jdk {

std::vector<MemberInfo> injectedFields(std::string_view className) {
  if (className == "jdk/internal/vm/StackChunk")
    return {{.name = "vmFiber", .descriptor = "I", .access = kAccPrivate},
            {.name = "vmFrames", .descriptor = "[J", .access = kAccPrivate}};
  // Each of these holds the address of some metadata.
  constexpr std::pair<std::string_view, std::string_view> kInjected[] = {
      {"java/lang/ClassLoader", "vmLoader"},
      {"java/lang/Module", "vmModule"},
      {"java/lang/invoke/MemberName", "vmfield"},
      {"java/lang/invoke/ResolvedMethodName", "vmtarget"},
  };
  std::vector<MemberInfo> fields;
  for (auto [holder, name] : kInjected)
    if (holder == className) fields.push_back({.name = name, .descriptor = "I", .access = kAccPrivate});
  return fields;
}

void classify(Class* klass) {
  constexpr std::pair<std::string_view, ReferenceStrength> kStrengths[] = {
      {"java/lang/ref/SoftReference", ReferenceStrength::Soft},
      {"java/lang/ref/WeakReference", ReferenceStrength::Weak},
      {"java/lang/ref/FinalReference", ReferenceStrength::Final},
      {"java/lang/ref/PhantomReference", ReferenceStrength::Phantom},
  };
  if (klass->name == "java/lang/Class") klass->kind = ClassKind::Mirror;
  if (klass->name == "java/lang/ref/Reference") klass->kind = ClassKind::Reference;
  for (auto [name, strength] : kStrengths)
    if (klass->name == name) klass->referenceStrength = strength;
  for (Field& field : klass->fields) field.isRewritten = (field.is(kAccFinal) || field.isStable) && isRewritten(field);
}

bool isReplacedByBuiltin(std::string_view className, std::string_view methodName) {
  constexpr std::string_view kMathFunctions[] = {"sin", "cos", "tan", "exp", "log", "pow"};
  if (className == "java/lang/Math") return std::ranges::count(kMathFunctions, methodName);
  // A prepared class gets its domain only when asked, and here the library would just read a field.
  if (className == "java/lang/Class") return methodName == "getProtectionDomain" && traits().describesInFields;
  if (className == "jdk/internal/loader/URLClassPath") return methodName == "push";
  if (className == "jdk/internal/jimage/BasicImageReader") return methodName == "slice";
  // A stack walk must find this method's arguments, which compiled frames do not keep.
  return className == "java/security/AccessController" && methodName == "executePrivileged";
}

void applyAnnotation(Method& method, std::string_view type) {
  method.isCallerSensitive |= type == "Ljdk/internal/reflect/CallerSensitive;";
  method.isHidden |= type == "Ljdk/internal/vm/annotation/Hidden;";
  method.forceInline |= type == "Ljdk/internal/vm/annotation/ForceInline;";
  method.dontInline |= type == "Ljdk/internal/vm/annotation/DontInline;";
}

void applyAnnotation(Field& field, std::string_view type) {
  field.isStable |= type == "Ljdk/internal/vm/annotation/Stable;";
}

bool isReadAnew(const Field& field) {
  // The library leaves it to the VM to show a new target to running code, as when a SwitchPoint is invalidated.
  if (field.name == "target" && field.holder->name == "java/lang/invoke/CallSite") return true;
  // Closing shared memory waits for accesses that are under way, and relies on later ones to see it closed.
  return field.name == "state" && field.holder->name == "jdk/internal/foreign/MemorySessionImpl";
}

bool isPureFactory(std::string_view className) {
  return className == "java/lang/constant/ClassDesc" || className == "java/lang/Enum$EnumDesc";
}

bool isPureBootstrap(std::string_view className) {
  return className == "java/lang/invoke/LambdaMetafactory" || className == "java/lang/invoke/StringConcatFactory" ||
         className == "java/lang/runtime/ObjectMethods" ||
         (className == "java/lang/runtime/SwitchBootstraps" && traits().hasPatternSwitches);
}

bool mayInitializeInSnapshot(const Class* klass) {
  // Linking a lambda initialises its interface, which may be any of the library's.
  return klass->loader->isBoot() && !(isPrelinking && klass->isInterface());
}

} // namespace jaot::jdk
