// The classes that have no class file: arrays (JVMS §5.3.3) and primitive types.
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/Metaspace.h"

#include <algorithm>

namespace jaot {
namespace {

struct Primitives {
  MetaPtr<Class> byLetter['Z' - 'B' + 1];
  MetaPtr<Class>& operator[](BasicType type) { return byLetter[static_cast<char>(type) - 'B']; }
};
constinit Saved<Primitives> primitives{"primitive classes"};
constinit KnownClass serializable{"java/io/Serializable"};

} // namespace

Class* primitiveClass(BasicType type) { return (*primitives)[type]; }

Class* primitiveArrayClass(BasicType element) { return primitiveClass(element)->arrayClass; }

Result<Class*> arrayClassOf(Class* component) {
  if (Class* known = component->arrayClass) return known;
  OwnerHold hold(component->owner);
  Class* object = known::object;
  // An array of a boot class is not charged: the VM needs some itself, and HotSpot has the common ones in its CDS
  // archive, outside its limit.
  bool isProgramsOwn = component->owner != bootLoader() || component->isArray();
  size_t charge = isProgramsOwn ? sizeof(Class) : 0;
  TRY(metaspace::requireRoom(isProgramsOwn ? metaspace::User::Program : metaspace::User::Vm, charge));
  Arena& arena = component->owner->arena;
  Class* klass = allocateClass(component->loader, component->owner, object, object->vtableLength);
  std::copy_n(object->vtable(), object->vtableLength, klass->vtable());
  klass->kind = component->isPrimitive() ? ClassKind::PrimitiveArray : ClassKind::ObjectArray;
  klass->state = ClassState::Initialized;
  klass->elementType = component->basicType();
  klass->elementShift = sizeShift(klass->elementType);
  klass->component = component;
  klass->access = (component->access & kAccPublic) | kAccFinal | kAccAbstract;
  klass->modifiers = (component->modifiers & (kAccPublic | kAccPrivate | kAccProtected)) | kAccFinal | kAccAbstract;
  klass->name = arena.copy(concat('[', component->descriptor()));
  klass->module = component->module;
  klass->nestHost = klass;
  const MetaPtr<Class> interfaces[] = {known::cloneable.get(), serializable.get()};
  klass->interfaces = arena.copy<MetaPtr<Class>>(interfaces);
  TRY(buildInterfaceTable(klass));
  TRY(createMirror(klass));
  metaspace::charge(klass->owner, charge);

  if (Class* winner = component->arrayClass.setIfNull(klass); winner != klass) return winner;
  listClass(klass);
  return klass;
}

Result<> createPrimitiveClasses() {
  for (char letter : std::string_view("ZBCSIJFDV")) {
    BasicType type{letter};
    Class* klass = allocateClass(bootLoader(), bootLoader(), nullptr, 0);
    klass->kind = ClassKind::Primitive;
    klass->state = ClassState::Initialized;
    klass->elementType = type;
    klass->access = klass->modifiers = kAccPublic | kAccFinal | kAccAbstract;
    klass->name = bootLoader()->arena.copy(primitiveName(type));
    klass->module = known::object->module;
    klass->nestHost = klass;
    TRY(buildInterfaceTable(klass));
    TRY(createMirror(klass));
    (*primitives)[type] = klass;
    listClass(klass);
    if (type != BasicType::Void) TRY(arrayClassOf(klass));
  }
  return {};
}

} // namespace jaot
