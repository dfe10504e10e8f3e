#include "runtime/library/early/Purity.h"

#include "runtime/model/FinalFields.h"
#include "runtime/model/Loader.h"

#include <algorithm>
#include <cmath>

namespace jaot::early {
namespace {

using QualifiedName = std::pair<std::string_view, std::string_view>;

constexpr QualifiedName kCaches[] = {{"java/lang/String", "hash"},
                                     {"java/lang/String", "hashIsZero"},
                                     {"java/lang/Enum", "hash"},
                                     {"java/lang/Class", "name"}};

/// The packages in which an array of numbers that a class keeps to itself is a table.
constexpr std::string_view kPackagesWithTables[] = {"java/lang",         "java/math",       "java/time",
                                                    "java/util",         "java/util/regex", "jdk/internal/math",
                                                    "jdk/internal/util", "sun/nio/cs"};

constexpr std::string_view kSealedValues[] = {"java/util/regex/Pattern", "java/math/BigDecimal"};

/// They read no state but what never changes. So do StrictMath's, but Math's vary with the processor.
constexpr QualifiedName kPureNatives[] = {{"java/lang/Object", "getClass"},
                                          {"java/lang/Object", "hashCode"},
                                          {"java/lang/System", "identityHashCode"},
                                          {"java/lang/Class", "getModifiers"},
                                          {"java/lang/Class", "getPrimitiveClass"},
                                          {"java/lang/Class", "getSuperclass"},
                                          {"java/lang/Class", "initClassName"},
                                          {"java/lang/Class", "isArray"},
                                          {"java/lang/Class", "isAssignableFrom"},
                                          {"java/lang/Class", "isInstance"},
                                          {"java/lang/Class", "isInterface"},
                                          {"java/lang/Class", "isPrimitive"},
                                          {"java/lang/Double", "doubleToRawLongBits"},
                                          {"java/lang/Double", "longBitsToDouble"},
                                          {"java/lang/Float", "floatToRawIntBits"},
                                          {"java/lang/Float", "intBitsToFloat"},
                                          {"java/lang/StringUTF16", "isBigEndian"},
                                          {"java/lang/reflect/Array", "getLength"},
                                          {"java/util/concurrent/atomic/AtomicLong", "VMSupportsCS8"},
                                          {"jdk/internal/misc/CDS", "initializeFromArchive"},
                                          {"jdk/internal/misc/Unsafe", "arrayBaseOffset0"},
                                          {"jdk/internal/misc/Unsafe", "arrayIndexScale0"},
                                          {"jdk/internal/misc/Unsafe", "objectFieldOffset1"},
                                          {"jdk/internal/misc/Unsafe", "fullFence"},
                                          {"jdk/internal/misc/Unsafe", "loadFence"},
                                          {"jdk/internal/misc/Unsafe", "storeFence"}};

/// They change only the library's caches and counters, whose state no program can see.
constexpr QualifiedName kHarmlessMethods[] = {{"java/lang/ThreadLocal", "nextHashCode"},
                                              {"java/lang/invoke/MethodHandles", "lookup"},
                                              {"java/lang/invoke/MethodHandles", "arrayElementVarHandle"},
                                              {"java/lang/invoke/MethodHandles", "byteArrayViewVarHandle"},
                                              {"java/lang/invoke/MethodHandles$Lookup", "findVarHandle"}};

/// Empty unless it is of the boot loader.
QualifiedName libraryName(const Class* holder, const MemberInfo& member) {
  return holder->loader->isBoot() ? QualifiedName(holder->name, member.name) : QualifiedName();
}

/// A run that turns on the assertions of such a class does not use the snapshot.
bool hasFixedAssertions(const Class* klass) {
  return klass->loader->isBoot() &&
         (klass->name.starts_with("java/") || klass->name.starts_with("jdk/") || klass->name.starts_with("sun/"));
}

/// BigInteger takes their logarithms, which the C library rounds correctly with and without fused instructions.
bool isRadix(double value) { return value >= 2 && value <= 36 && value == std::floor(value); }

std::optional<NativeEffects> effectsOfUnsafe(const Method* native, const Slot* arguments) {
  if (!native->descriptor.starts_with("(Ljava/lang/Object;J")) return std::nullopt;
  // Without an object, it is an address outside the heap.
  auto* base = arguments[1].as<Object*>();
  if (base && native->name.starts_with("get")) return NativeEffects{.read = base};
  if (base && (native->name.starts_with("put") || native->name.starts_with("compareAnd")))
    return NativeEffects{.written = base};
  return std::nullopt;
}

} // namespace

bool isConstant(const Field& field, Object* holder) {
  if (field.isCallSiteTarget) return holder->klass->library.isConstantCallSite;
  if (staysFinal(field)) return true;
  // The library fills in the rest of a method handle's parts when it is first used.
  if (field.isStable && field.holder->library.isHandlePart) return true;
  std::string_view library = libraryName(field.holder, field).first;
  if (library.starts_with("java/util/regex/Pattern$") && !field.isStatic()) return true;
  bool isSetOnce = field.isStable || library == "jdk/internal/access/SharedSecrets";
  return isSetOnce && !field.isRewritten && loadValue(holder, field.offset, field.type).bits != 0;
}

bool holdsConstantArray(const Field& field) {
  if (!field.descriptor.starts_with('[')) return false;
  if (field.isStable) return true;
  if (!field.is(kAccFinal)) return false;
  auto [holder, name] = libraryName(field.holder, field);
  if (!field.isStatic()) return holder == "java/math/BigInteger";
  // A compiler made it, for the values of an enum or for a switch on one.
  if (field.is(kAccSynthetic)) return field.name.ends_with("$VALUES") || field.name.starts_with("$SwitchMap$");
  if (holder.starts_with("java/lang/") && holder.ends_with("Cache") && name == "cache") return true;
  return field.descriptor.size() == 2 && !field.is(kAccPublic | kAccProtected) &&
         std::ranges::count(kPackagesWithTables, packageOf(holder));
}

bool isCache(const Field& field) { return std::ranges::count(kCaches, libraryName(field.holder, field)); }

bool isFixed(const Field& field) {
  return staysFinal(field) || field.isStable ||
         libraryName(field.holder, field) == QualifiedName("java/util/EnumMap", "vals");
}

bool isHarmless(const Method* method) {
  return std::ranges::count(kHarmlessMethods, libraryName(method->holder, *method));
}

bool isSealedValue(const Class* klass) { return std::ranges::count(kSealedValues, klass->name); }

std::optional<NativeEffects> effectsOf(const Method* native, const Slot* arguments) {
  const QualifiedName name = libraryName(native->holder, *native);
  auto objectAt = [&](size_t index) { return arguments[index].as<Object*>(); };
  auto classAt = [&](size_t index) {
    return objectAt(index) ? arguments[index].as<Mirror*>()->reflected.get() : nullptr;
  };
  if (std::ranges::count(kPureNatives, name) || name.first == "java/lang/StrictMath") return NativeEffects();
  if (name == QualifiedName("java/lang/Math", "log") && isRadix(arguments[1].as<double>())) return NativeEffects();
  if (name == QualifiedName("java/lang/System", "arraycopy"))
    return NativeEffects{.read = objectAt(0), .written = objectAt(2)};
  if (name == QualifiedName("java/lang/Object", "clone")) {
    const Class* klass = objectAt(0)->klass;
    return NativeEffects{.read = objectAt(0),
                         .allocates = true,
                         .length = klass->isArray() ? arguments[0].as<Array*>()->length : 0,
                         .instantiated = klass};
  }
  if (name == QualifiedName("java/lang/reflect/Array", "newArray"))
    return NativeEffects{.allocates = true, .length = arguments[1].as<int32_t>()};
  if (name == QualifiedName("jdk/internal/misc/Unsafe", "allocateInstance"))
    return NativeEffects{.allocates = true, .instantiated = classAt(1)};
  if (name == QualifiedName("java/lang/Class", "desiredAssertionStatus0") && hasFixedAssertions(classAt(0)))
    return NativeEffects();
  return name.first == "jdk/internal/misc/Unsafe" ? effectsOfUnsafe(native, arguments) : std::nullopt;
}

} // namespace jaot::early
