// The library's classes and members that the VM treats specially. Their names are tested here, once, as each class is
// derived; the interpreter, the compiler and the collector test flags.
#include "runtime/base/ReleaseTraits.h"
#include "runtime/library/jdk/EventClasses.h"
#include "runtime/library/jdk/PreparedModules.h"
#include "runtime/library/jdk/Restore.h"
#include "runtime/linking/LibraryHooks.h"
#include "runtime/linking/NativeBindings.h"

#include <algorithm>

namespace jaot::jdk {
namespace {

std::vector<MemberInfo> injectedFields(std::string_view className) {
  if (className == "jdk/internal/vm/StackChunk")
    return {{.name = "vmFiber", .descriptor = "I", .access = kAccPrivate},
            {.name = "vmFrames", .descriptor = "[I", .access = kAccPrivate},
            {.name = "vmObjects", .descriptor = "[Ljava/lang/Object;", .access = kAccPrivate}};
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

struct IntrinsicRow {
  std::string_view holder, name, descriptor;
};

constexpr IntrinsicRow kIntrinsics[] = {
#define INTRINSIC(holder, name, descriptor, ...) {holder, name, descriptor},
#include "runtime/library/jdk/Intrinsics.def"
};
static_assert(std::size(kIntrinsics) <= std::numeric_limits<decltype(Method::intrinsic)>::max());

bool matches(std::string_view pattern, std::string_view name) {
  constexpr std::string_view kTypeNames[] = {"Boolean", "Byte",  "Char",   "Short",    "Int",
                                             "Long",    "Float", "Double", "Reference"};
  size_t star = pattern.find('*');
  if (star == pattern.npos) return pattern == name;
  if (name.size() < pattern.size() || !name.starts_with(pattern.substr(0, star)) ||
      !name.ends_with(pattern.substr(star + 1)))
    return false;
  return std::ranges::count(kTypeNames, name.substr(star, name.size() - pattern.size() + 1));
}

void markIntrinsics(Class* klass) {
  for (size_t row = 0; row < std::size(kIntrinsics); ++row) {
    auto [holder, name, descriptor] = kIntrinsics[row];
    if (holder != klass->name) continue;
    for (Method& method : klass->methods)
      if (!method.intrinsic && matches(name, method.name) && method.descriptor.starts_with(descriptor))
        method.intrinsic = row + 1;
  }
}

/// Whether the VM runs a builtin in place of this method's bytecode.
bool isReplacedByBuiltin(std::string_view className, std::string_view methodName) {
  constexpr std::string_view kMathFunctions[] = {"sin", "cos", "tan", "exp", "log", "pow"};
  if (className == "java/lang/Math") return std::ranges::count(kMathFunctions, methodName);
  // The library would only read a field, which a prepared class does not have set until its loader defines it.
  if (className == "java/lang/Class") return methodName == "getProtectionDomain" && traits().describesInFields;
  if (className == "jdk/internal/loader/URLClassPath") return methodName == "push";
  if (className == "jdk/internal/module/ModuleBootstrap") return preparedModules && methodName == "finderFor";
  if (className == "jdk/internal/module/ModuleReferenceImpl") return preparedModules && methodName == "open";
  if (className == "jdk/internal/jimage/BasicImageReader") return methodName == "slice";
  // A stack walk must find this method's arguments, which compiled frames do not keep.
  return className == "java/security/AccessController" && methodName == "executePrivileged";
}

bool hasTrustedFinals(const Class* klass) {
  std::string_view package = packageOf(klass->name);
  if (package == "java/lang/invoke" || package == "sun/invoke") return true;
  if (package == "java/lang/foreign" || package.starts_with("jdk/internal/foreign")) return true;
  if (klass->name.starts_with("java/util/concurrent/atomic/") && klass->name.ends_with("FieldUpdaterImpl")) return true;
  constexpr std::string_view kValues[] = {"String",  "Boolean", "Character", "Byte",  "Short",
                                          "Integer", "Long",    "Float",     "Double"};
  return package == "java/lang" && std::ranges::count(kValues, klass->name.substr(package.size() + 1));
}

LibraryFlags flagsOf(const Class* klass) {
  std::string_view name = klass->name;
  bool isInInvoke = name.starts_with("java/lang/invoke/");
  return {.hasTrustedFinals = hasTrustedFinals(klass),
          .implementsHandles = isInInvoke || name.starts_with("sun/invoke/"),
          .isHandlePart = isInInvoke,
          .mayForwardCalls =
              isInInvoke || name.starts_with("java/lang/reflect/") || name.starts_with("jdk/internal/reflect/"),
          .isConstantCallSite = name == "java/lang/invoke/ConstantCallSite",
          .isCountingWrapper = name == "java/lang/invoke/MethodHandleImpl$CountingWrapper",
          .hasPolymorphicMethods = name == "java/lang/invoke/MethodHandle" || name == "java/lang/invoke/VarHandle",
          .isEvent = name == "jdk/internal/event/Event"};
}

void markForCollector(Class* klass) {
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
  klass->leadsToOwner |= klass->kind == ClassKind::Mirror || klass->name == "java/lang/ClassLoader";
}

void markField(Field& field) {
  auto is = [&](std::string_view holder, std::string_view name) {
    return field.name == name && field.holder->name == holder;
  };
  field.isRewritten = (field.is(kAccFinal) || field.isStable) && isRewritten(field);
  field.isReferent = is("java/lang/ref/Reference", "referent");
  field.isCallSiteTarget = is("java/lang/invoke/CallSite", "target");
  // The library leaves it to the VM to show a new target to running code, as when a SwitchPoint is invalidated.
  // Closing shared memory waits for accesses that are under way, and relies on later ones to see it closed.
  field.isReadAnew = field.isCallSiteTarget || is("jdk/internal/foreign/MemorySessionImpl", "state");
}

void markBootClass(Class* klass) {
  klass->library = flagsOf(klass);
  markForCollector(klass);
  markIntrinsics(klass);
  std::ranges::for_each(klass->fields, markField);
  for (Method& method : klass->methods) {
    if (isReplacedByBuiltin(klass->name, method.name)) nativeBindings::makeNative(method);
    method.interpretsLambdaForm = klass->library.implementsHandles && method.name.starts_with("interpret_");
  }
}

void applyAnnotations(Class* klass) {
  for (Method& method : klass->methods)
    forEachAnnotation(klass->pool, method.attributes(), [&](std::string_view type) {
      method.isCallerSensitive |= type == "Ljdk/internal/reflect/CallerSensitive;";
      method.isHidden |= type == "Ljdk/internal/vm/annotation/Hidden;";
      method.forceInline |= type == "Ljdk/internal/vm/annotation/ForceInline;";
      method.dontInline |= type == "Ljdk/internal/vm/annotation/DontInline;";
    });
  for (Field& field : klass->fields)
    forEachAnnotation(klass->pool, field.attributes(),
                      [&](std::string_view type) { field.isStable |= type == "Ljdk/internal/vm/annotation/Stable;"; });
}

constexpr LibraryHooks kHooks{injectedFields, markBootClass, applyAnnotations, completeEventClass};
[[gnu::constructor]] void registerHooks() { libraryHooks = &kHooks; }

} // namespace
} // namespace jaot::jdk
