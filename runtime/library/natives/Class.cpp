#include "runtime/base/Options.h"
#include "runtime/base/ReleaseTraits.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Arrays.h"
#include "runtime/java/Call.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Strings.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/library/reflection/Reflection.h"
#include "runtime/linking/ClassRelations.h"
#include "runtime/linking/Initialization.h"
#include "runtime/linking/PackageAccess.h"
#include "runtime/linking/Prepared.h"
#include "runtime/linking/Resolution.h"

namespace jaot {
namespace {

constinit KnownClass fieldClass{"java/lang/reflect/Field"}, methodClass{"java/lang/reflect/Method"},
    constructorClass{"java/lang/reflect/Constructor"}, componentClass{"java/lang/reflect/RecordComponent"},
    constantPoolClass{"jdk/internal/reflect/ConstantPool"}, classNotFoundException{"java/lang/ClassNotFoundException"};
constinit KnownField<Object*> poolOwner{constantPoolClass, "constantPoolOop"}, componentHolder{componentClass, "clazz"},
    componentName{componentClass, "name"}, componentType{componentClass, "type"},
    componentAccessor{componentClass, "accessor"}, componentSignature{componentClass, "signature"},
    componentAnnotations{componentClass, "annotations"}, componentTypeAnnotations{componentClass, "typeAnnotations"};
constinit KnownMethod newClassNotFound{classNotFoundException, "<init>", "(Ljava/lang/String;)V"};

Mirror* mirrorOrNull(Class* klass) { return klass ? klass->mirror() : nullptr; }

/// Whether this is the internal name of a class or of an array class.
bool isWellFormed(std::string_view name) {
  size_t dimensions = name.find_first_not_of('[');
  if (dimensions > kMostDimensions) return false;
  if (dimensions) {
    name.remove_prefix(dimensions);
    if (name.size() == 1) return name.find_first_of("ZBCSIJFD") == 0;
    if (name.size() < 3 || !name.starts_with('L') || !name.ends_with(';')) return false;
    name = name.substr(1, name.size() - 2);
  }
  return name.find_first_of(";[") == std::string_view::npos && name.find("//") == std::string_view::npos &&
         !name.starts_with('/') && !name.ends_with('/');
}

/// Unlike `throwNew`, this keeps an empty name as the message.
Thrown throwClassNotFound(std::string_view name) {
  return throwObject(TRY(construct(newClassNotFound, TRY(newString(name)))));
}

Result<Mirror*> forName(Object* nameString, bool initialize, Object* classLoader, Mirror* caller) {
  if (!nameString) return throwNullPointer();
  std::string dotted = toModifiedUtf8(nameString), name = internalName(dotted);
  if (dotted.find('/') != std::string::npos) return throwClassNotFound(dotted);
  Loader* loader = TRY(admitLoader(classLoader));
  Class* klass = isWellFormed(name) ? TRY(loadClassOrNull(loader, name)) : nullptr;
  if (!klass) return throwClassNotFound(name);
  if (caller) TRY(checkPackageAccess(loader, caller->reflected.get(), klass));
  if (initialize && !klass->isArray()) TRY(initializeClass(klass));
  return klass->mirror();
}

Result<Mirror*> getPrimitiveClass(Object* nameString) {
  std::string name = toModifiedUtf8(nameString);
  for (char letter : std::string_view{"ZBCSIJFDV"})
    if (primitiveName(BasicType{letter}) == name) return primitiveClass(BasicType{letter})->mirror();
  return throwClassNotFound(name);
}

bool isInstance(Mirror* self, Object* object) {
  return object && !self->reflected->isPrimitive() && object->klass->isSubtypeOf(self->reflected);
}

Result<bool> isAssignableFrom(Mirror* self, Mirror* other) {
  if (!other) return throwNullPointer();
  if (self->reflected->isPrimitive() || other->reflected->isPrimitive()) return self == other;
  return other->reflected->isSubtypeOf(self->reflected);
}

bool isInterface(Mirror* self) { return self->reflected->isInterface(); }
bool isArray(Mirror* self) { return self->reflected->isArray(); }
bool isPrimitive(Mirror* self) { return self->reflected->isPrimitive(); }
bool isHidden(Mirror* self) { return self->reflected->isHidden; }
bool isRecord(Mirror* self) { return self->reflected->isRecord(); }
int32_t getModifiers(Mirror* self) { return self->reflected->modifiers; }
Result<Object*> initClassName(Mirror* self) { return classNameOf(self->reflected); }

Mirror* getSuperclass(Mirror* self) {
  Class* klass = self->reflected;
  return klass->isInterface() || klass->isPrimitive() ? nullptr : mirrorOrNull(klass->super);
}

Result<Array*> getInterfaces(Mirror* self) {
  Class* klass = self->reflected;
  return newClassArray(std::vector<Class*>(klass->interfaces.begin(), klass->interfaces.end()));
}

Result<Object*> getSigners(Mirror* self) {
  TRY(ensureDefined(self->reflected));
  Object* signers = self->reflected->signers.get();
  return signers ? heap::clone(signers) : nullptr;
}

void setSigners(Mirror* self, Array* signers) {
  Class* klass = self->reflected;
  if (!klass->isPrimitive() && !klass->isArray()) klass->signers.set(signers);
}

Result<Object*> getProtectionDomain(Mirror* self) {
  TRY(ensureDefined(self->reflected));
  return self->reflected->protectionDomain.get();
}

/// Replaces the library's method in releases where that only reads a field, which a prepared class has yet to get.
Result<Object*> getDomainOrDefault(Mirror* self) {
  if (Object* domain = TRY(getProtectionDomain(self))) return domain;
  static constinit KnownClass holder{"java/lang/Class$Holder"};
  TRY(initializeClass(holder));
  return KnownField<Object*>{holder, "allPermDomain"}.getStatic();
}

int32_t getClassFileVersion(Mirror* self) {
  const Class* klass = self->reflected;
  return klass->isPrimitive() ? jdk::newestClassVersion() : klass->minorVersion << 16 | klass->majorVersion;
}

int32_t getAccessFlags(Mirror* self) { return self->reflected->access; }

/// The class, and the method's name and descriptor if there is one.
Result<Array*> getEnclosingMethod(Mirror* self) {
  Class* klass = self->reflected;
  std::optional<Bytes> attribute = klass->findAttribute("EnclosingMethod");
  if (!attribute || klass->majorVersion < 49) return nullptr;
  Array* parts = TRY(newArrayOf(known::object, 3));
  parts->setObjectAt(0, TRY(resolveClass(klass->constants, readBig16(attribute->data())))->mirror());
  if (uint16_t index = readBig16(attribute->data() + 2)) {
    NameAndType method = klass->pool.nameAndType(index);
    parts->setObjectAt(1, TRY(internString(method.name)));
    parts->setObjectAt(2, TRY(internString(method.descriptor)));
  }
  return parts;
}

Result<Mirror*> getDeclaringClass(Mirror* self) { return mirrorOrNull(TRY(declaringClassOf(self->reflected))); }
Result<Array*> getDeclaredClasses(Mirror* self) { return newClassArray(TRY(memberClassesOf(self->reflected))); }
Result<Mirror*> getNestHost(Mirror* self) { return TRY(nestHostOf(self->reflected))->mirror(); }
Result<Array*> getNestMembers(Mirror* self) { return newClassArray(TRY(nestMembersOf(self->reflected))); }

Result<Array*> getPermittedSubclasses(Mirror* self) {
  if (!isSealed(self->reflected)) return nullptr;
  return newClassArray(TRY(permittedSubclassesOf(self->reflected)));
}

Result<Object*> getSimpleBinaryName(Mirror* self) {
  std::string_view name = innerNameOf(self->reflected);
  return name.empty() ? nullptr : internString(name);
}

Result<Object*> getGenericSignature(Mirror* self) {
  return genericSignature(self->reflected, self->reflected->attributes);
}

Result<Array*> getRawAnnotations(Mirror* self) {
  return attributeBytes(self->reflected, self->reflected->attributes, kAnnotationsAttribute);
}

Result<Array*> getRawTypeAnnotations(Mirror* self) {
  return attributeBytes(self->reflected, self->reflected->attributes, kTypeAnnotationsAttribute);
}

Result<Object*> getConstantPool(Mirror* self) {
  if (self->reflected->isPrimitive() || self->reflected->isArray()) return nullptr;
  TRY(initializeClass(constantPoolClass));
  Object* pool = TRY(heap::allocateInstance(constantPoolClass));
  poolOwner.set(pool, self);
  return pool;
}

Result<Array*> getDeclaredFields(Mirror* self, bool publicOnly) {
  Class* klass = self->reflected;
  if (!klass->isPrimitive() && !klass->isArray()) TRY(linkClass(klass));
  std::vector<Field*> fields;
  for (Field& field : klass->fields)
    if (!field.isInjected && (!publicOnly || field.is(kAccPublic))) fields.push_back(&field);
  return mapToArray(fieldClass, fields, reflectField);
}

template <bool Constructors> Result<Array*> getDeclaredExecutables(Mirror* self, bool publicOnly) {
  Class* klass = self->reflected;
  if (!klass->isPrimitive() && !klass->isArray()) TRY(linkClass(klass));
  std::vector<Method*> methods;
  for (Method& method : klass->methods)
    if (method.isConstructor == Constructors && !method.isClassInitializer && (!publicOnly || method.is(kAccPublic)))
      methods.push_back(&method);
  return mapToArray(Constructors ? constructorClass : methodClass, methods, reflectMethod);
}

Result<Object*> reflectRecordComponent(Class* record, const MemberInfo& component) {
  Object* object = TRY(heap::allocateInstance(componentClass));
  componentHolder.set(object, record->mirror());
  componentName.set(object, TRY(internString(component.name)));
  componentType.set(object, TRY(loadTypeFor(record, component.descriptor))->mirror());
  if (Method* accessor = record->findMethod(component.name, concat("()", component.descriptor)))
    componentAccessor.set(object, TRY(reflectMethod(accessor)));
  componentSignature.set(object, TRY(genericSignature(record, component.attributes)));
  componentAnnotations.set(object, TRY(attributeBytes(record, component.attributes, kAnnotationsAttribute)));
  componentTypeAnnotations.set(object, TRY(attributeBytes(record, component.attributes, kTypeAnnotationsAttribute)));
  return object;
}

Result<Array*> getRecordComponents(Mirror* self) {
  Class* klass = self->reflected;
  std::optional<Bytes> attribute = klass->findAttribute("Record");
  if (!attribute || !klass->isRecord()) return nullptr;
  TRY(initializeClass(componentClass));
  return mapToArray(componentClass, parseRecordComponents(klass->pool, *attribute),
                    [&](const MemberInfo& component) { return reflectRecordComponent(klass, component); });
}

/// How closely a rule names a class, or nothing if it does not apply to it.
std::optional<size_t> specificity(std::string_view pattern, std::string_view name, bool isBootClass) {
  if (pattern.empty()) return isBootClass ? std::nullopt : std::optional<size_t>{0};
  if (pattern == name) return SIZE_MAX;
  if (!pattern.ends_with("...")) return std::nullopt;
  bool matches = pattern == "..." ? name.find('.') == std::string_view::npos
                                  : name.starts_with(pattern.substr(0, pattern.size() - 2));
  return matches ? std::optional{pattern.size()} : std::nullopt;
}

bool desiredAssertionStatus(Mirror* mirror) {
  Class* klass = mirror->reflected;
  if (klass->isPrimitive() || klass->isArray()) return false;
  bool isBootClass = klass->loader->isBoot(), enabled = isBootClass && vmOptions.systemAssertions;
  size_t best = 0;
  for (const AssertionRule& rule : vmOptions.assertions) {
    std::optional<size_t> closeness = specificity(rule.pattern, klass->externalName(), isBootClass);
    if (!closeness || *closeness < best) continue;
    best = *closeness;
    enabled = rule.enabled;
  }
  return enabled;
}

constexpr Builtin kBuiltins[] = {
    builtin<doNothing>("registerNatives"),
    builtin<forName>("forName0"),
    builtin<getPrimitiveClass>("getPrimitiveClass"),
    builtin<isInstance>("isInstance"),
    builtin<isAssignableFrom>("isAssignableFrom"),
    builtin<isInterface>("isInterface"),
    builtin<isArray>("isArray"),
    builtin<isPrimitive>("isPrimitive"),
    builtin<isHidden>("isHidden"),
    builtin<isRecord>("isRecord0"),
    builtin<getModifiers>("getModifiers"),
    builtin<initClassName>("initClassName"),
    builtin<getSuperclass>("getSuperclass"),
    builtin<getInterfaces>("getInterfaces0"),
    builtin<getSigners>("getSigners"),
    builtin<setSigners>("setSigners"),
    builtin<getProtectionDomain>("getProtectionDomain0"),
    builtin<getDomainOrDefault>("getProtectionDomain"),
    builtin<getClassFileVersion>("getClassFileVersion0"),
    builtin<getAccessFlags>("getClassAccessFlagsRaw0"),
    builtin<getEnclosingMethod>("getEnclosingMethod0"),
    builtin<getDeclaringClass>("getDeclaringClass0"),
    builtin<getDeclaredClasses>("getDeclaredClasses0"),
    builtin<getNestHost>("getNestHost0"),
    builtin<getNestMembers>("getNestMembers0"),
    builtin<getPermittedSubclasses>("getPermittedSubclasses0"),
    builtin<getSimpleBinaryName>("getSimpleBinaryName0"),
    builtin<getGenericSignature>("getGenericSignature0"),
    builtin<getRawAnnotations>("getRawAnnotations"),
    builtin<getRawTypeAnnotations>("getRawTypeAnnotations"),
    builtin<getConstantPool>("getConstantPool"),
    builtin<getDeclaredFields>("getDeclaredFields0"),
    builtin<getDeclaredExecutables<false>>("getDeclaredMethods0"),
    builtin<getDeclaredExecutables<true>>("getDeclaredConstructors0"),
    builtin<getRecordComponents>("getRecordComponents0"),
    builtin<desiredAssertionStatus>("desiredAssertionStatus0"),
};
const BuiltinClass registration{"java/lang/Class", kBuiltins};

} // namespace
} // namespace jaot
