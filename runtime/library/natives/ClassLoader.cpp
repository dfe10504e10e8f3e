#include "runtime/base/Options.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Arrays.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Strings.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/linking/Initialization.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/Resolution.h"

namespace jaot {
namespace {

// The flags of MethodHandles.Lookup.ClassDefiner.
constexpr int32_t kNestmate = 0x1, kHidden = 0x2, kStrong = 0x4, kHonorVmAnnotations = 0x8;

constinit KnownClass bufferClass{"java/nio/Buffer"}, directivesClass{"java/lang/AssertionStatusDirectives"};
constinit KnownField<int64_t> bufferAddress{bufferClass, "address"};
constinit KnownField<Array*> classNames{directivesClass, "classes"}, classFlags{directivesClass, "classEnabled"},
    packageNames{directivesClass, "packages"}, packageFlags{directivesClass, "packageEnabled"};
constinit KnownField<bool> defaultFlag{directivesClass, "deflt"};

std::string internalNameOrEmpty(Object* name) { return name ? internalName(toModifiedUtf8(name)) : std::string{}; }

Result<Bytes> regionOf(Array* array, int32_t offset, int32_t length) {
  if (!array) return throwNullPointer();
  if (offset < 0 || length < 0 || offset > array->length - length)
    return throwNew("java/lang/ArrayIndexOutOfBoundsException",
                    length < 0 ? ""
                               : concat("Array region ", offset, "..", int64_t{offset} + length,
                                        " out of bounds for length ", array->length));
  return Bytes{array->data<uint8_t>() + offset, static_cast<size_t>(length)};
}

Result<Mirror*> define(Object* loader, Object* name, Bytes bytes, Object* domain) {
  Loader* admitted = TRY(admitLoader(loader));
  std::string internal = internalNameOrEmpty(name);
  return TRY(defineClass({admitted, internal, bytes, domain}))->mirror();
}

Result<Mirror*> defineFromArray(Object* loader, Object* name, Array* bytes, int32_t offset, int32_t length,
                                Object* domain, Object* /*source*/) {
  return define(loader, name, TRY(regionOf(bytes, offset, length)), domain);
}

Result<Mirror*> defineFromBuffer(Object* loader, Object* name, Object* buffer, int32_t offset, int32_t length,
                                 Object* domain, Object* /*source*/) {
  const auto* start = reinterpret_cast<const uint8_t*>(bufferAddress.get(buffer));
  // A copy, since nothing keeps the buffer's memory from being freed during the definition.
  std::vector<uint8_t> bytes(start + offset, start + offset + length);
  return define(loader, name, bytes, domain);
}

Result<Mirror*> defineForLookup(Object* /*loader*/, Mirror* lookup, Object* name, Array* bytes, int32_t offset,
                                int32_t length, Object* domain, bool initialize, int32_t flags, Object* classData) {
  if (!lookup) return throwIllegalArgument("Lookup class is null");
  std::string internal = internalNameOrEmpty(name);
  Class* nestHost = flags & kNestmate ? TRY(nestHostOf(lookup->reflected)) : nullptr;
  Bytes region = TRY(regionOf(bytes, offset, length));
  Class* klass = TRY(defineClass({.loader = lookup->reflected->loader,
                                  .name = internal,
                                  .bytes = region,
                                  .protectionDomain = domain,
                                  .isHidden = (flags & kHidden) != 0,
                                  .isWeak = (flags & (kHidden | kStrong)) == kHidden,
                                  .nestHost = nestHost,
                                  .classData = classData,
                                  .isPrivileged = (flags & kHonorVmAnnotations) != 0}));
  OwnerHold hold(klass->owner);
  TRY(initialize ? initializeClass(klass) : linkClass(klass));
  return klass->mirror();
}

Result<Mirror*> findBootstrapClass(Object* name) {
  std::string internal = internalNameOrEmpty(name);
  if (internal.empty() || internal.starts_with('[')) return nullptr;
  Class* klass = TRY(loadClassOrNull(bootLoader(), internal));
  return klass ? klass->mirror() : nullptr;
}

Mirror* findLoaded(Object* self, Object* name) {
  std::string internal = internalNameOrEmpty(name);
  Loader* loader = existingLoaderOf(self);
  Class* klass = loader && !internal.empty() ? findLoadedClass(loader, internal) : nullptr;
  return klass ? klass->mirror() : nullptr;
}

Result<> storeRules(Object* directives, std::span<const AssertionRule> rules, KnownField<Array*>& namesField,
                    KnownField<Array*>& flagsField) {
  auto nameOf = [](const AssertionRule& rule) { return newString(rule.pattern); };
  namesField.set(directives, TRY(mapToArray(known::string, rules, nameOf)));
  Array* flags = TRY(newArrayOf(primitiveClass(BasicType::Boolean), rules.size()));
  for (size_t i = 0; i < rules.size(); ++i) flags->data<bool>()[i] = rules[i].enabled;
  flagsField.set(directives, flags);
  return {};
}

Result<Object*> retrieveDirectives() {
  TRY(initializeClass(directivesClass));
  Object* directives = TRY(heap::allocateInstance(directivesClass));
  std::vector<AssertionRule> classes, packages;
  for (const AssertionRule& rule : vmOptions.assertions) {
    if (rule.pattern.empty())
      defaultFlag.set(directives, rule.enabled);
    else if (rule.pattern.ends_with("..."))
      packages.push_back({rule.pattern.substr(0, rule.pattern.size() - 3), rule.enabled});
    else
      classes.push_back(rule);
  }
  TRY(storeRules(directives, classes, classNames, classFlags));
  TRY(storeRules(directives, packages, packageNames, packageFlags));
  return directives;
}

constexpr Builtin kBuiltins[] = {
    builtin<doNothing>("registerNatives"),
    builtin<defineForLookup>("defineClass0"),
    builtin<defineFromArray>("defineClass1"),
    builtin<defineFromBuffer>("defineClass2"),
    builtin<findBootstrapClass>("findBootstrapClass"),
    builtin<findLoaded>("findLoadedClass0"),
    builtin<retrieveDirectives>("retrieveDirectives"),
};
const BuiltinClass registration{"java/lang/ClassLoader", kBuiltins};

} // namespace
} // namespace jaot
