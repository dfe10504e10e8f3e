// Loaded classes and their members. All of it lives in the metadata space.
#pragma once

#include "runtime/base/Checks.h"
#include "runtime/base/Result.h"
#include "runtime/model/Method.h"

namespace jaot {

struct ClassHistory;
struct Loader;
struct MetadataOwner;
struct Module;

struct Field : Member {
  /// A static field's ConstantValue in the constant pool, or 0.
  uint16_t constantIndex = 0;
  MetaPtr<Class> holder;
  /// From the start of the object or, for a static field, of the holder's mirror.
  uint32_t offset = 0;
  BasicType type = BasicType::Int;
  /// Added by the VM, and hidden from reflection.
  bool isInjected : 1 = false;
  /// Annotated @Stable by the JDK: once it is not zero it never changes. The same holds for an array's elements.
  bool isStable : 1 = false;
  /// A final field that changes anyway: the VM writes it at a restore or for System.setOut, or its own class does.
  bool isRewritten : 1 = false;
  /// Compiled code must load it at every use, although it is not volatile.
  bool isReadAnew : 1 = false;
  /// Reference.referent, and CallSite.target.
  bool isReferent : 1 = false, isCallSiteTarget : 1 = false;

  /// Whether a compiler may take the value that it reads now as a constant: a static final of an initialised
  /// class, or an instance final that reflection cannot change (hidden classes, records, method handles, boxes).
  bool isTrustedFinal() const;
};

enum class ClassKind : uint8_t { Instance, Mirror, Reference, ObjectArray, PrimitiveArray, Primitive };
enum class ReferenceStrength : uint8_t { None, Soft, Weak, Final, Phantom };
enum class ClassState : uint8_t { Loaded, Linked, Initializing, Failed, Initialized };

/// `count` references in a row.
struct ReferenceRun {
  uint32_t offset, count;
};

struct InterfaceEntry {
  MetaPtr<Class> interface;
  /// The selected methods, by the `tableIndex` of the interface's own.
  MetaPtr<MetaPtr<Method>> methods;
};

/// What is special about a class of the boot loader. library/jdk sets these as the class is derived.
struct LibraryFlags {
  /// Reflection cannot change its final instance fields.
  bool hasTrustedFinals : 1 = false;
  /// Its methods implement method handles.
  bool implementsHandles : 1 = false;
  /// Its instances are method handles, or parts of them such as types and forms.
  bool isHandlePart : 1 = false;
  /// Its frames may only be passing a call along, for reflection or a method handle.
  bool mayForwardCalls : 1 = false;
  /// java.lang.invoke.ConstantCallSite itself.
  bool isConstantCallSite : 1 = false;
  /// It wraps an arm of a conditional handle, so that this is not inlined until it has run a few times.
  bool isCountingWrapper : 1 = false;
  /// MethodHandle and VarHandle: see JVMS §2.9.3.
  bool hasPolymorphicMethods : 1 = false;
  /// It is, or extends, the flight recorder's class of events. Subclasses in any loader have this flag.
  bool isEvent : 1 = false;
};

/// The depths at which a subclass test takes one load. It is HotSpot's choice too, and was not measured here.
constexpr unsigned kDisplaySize = 8;
/// Before this class-file version, any method of a class may store to its final fields.
constexpr uint16_t kFirstVersionWithStrictFinals = 53;

/// The virtual table, of MetaPtr<Method>, follows the Class itself. Tables and layout are complete once a class
/// is loaded; linking only verifies.
struct Class {
  /// The superclass at each depth, Object first and this class included; null past `depth`. An array's or
  /// interface's holds only Object.
  MetaPtr<Class> display[kDisplaySize];
  /// A perfect hash table of every interface that the class implements, at `interfaceId & interfaceMask`.
  MetaPtr<InterfaceEntry> interfaceTable;
  uint32_t interfaceMask = 0;
  uint32_t interfaceId = 0;
  /// The bytes of an instance, a multiple of 8.
  uint32_t instanceSize = 0;
  ClassKind kind = ClassKind::Instance;
  Published<ClassState> state;
  /// An array's element type, or the type that a primitive class stands for.
  BasicType elementType = BasicType::Void;
  uint8_t elementShift = 0;
  ReferenceStrength referenceStrength = ReferenceStrength::None;
  bool isHidden = false;
  /// Object's constructor registers such instances with java.lang.ref.Finalizer.
  bool hasFinalizer = false;
  /// Prepared by a build, and not yet defined by its loader: see Prepared.h.
  Published<bool> awaitsDefinition;
  /// Whether an instance may keep metadata from being unloaded: the class can be unloaded, or the instance is a
  /// ClassLoader or a mirror.
  bool leadsToOwner = false;
  /// Whether its methods have been searched for stores to its final fields, which sets their `isRewritten`.
  Published<bool> knowsRewrittenFields;
  /// Whether the static fields that have a ConstantValue hold it, which a build sees to before initialisation.
  bool holdsConstantValues = false;
  /// Whether an instance method has a body, so that an interface is initialised with the classes that implement it.
  bool hasInstanceBodies = false;
  MetaPtr<Class> component;
  /// Null until `arrayClassOf` has made it.
  Published<Class*> arrayClass;
  MetaPtr<Class> super;
  Root mirrorRoot;
  /// An instance's reference fields, inherited ones too. A Reference's `referent` is left out.
  std::span<const ReferenceRun> references;

  uint16_t access = 0, majorVersion = 0, minorVersion = 0, thisIndex = 0;
  /// Those of the source, which for a nested class are not its access flags.
  uint16_t modifiers = 0;
  uint32_t depth = 0, vtableLength = 0;
  LibraryFlags library;
  /// Where a subclass's fields may start.
  uint32_t fieldsEnd = 0;
  /// The unit that the class is unloaded with. That is its loader, but a weak hidden class has one of its own, which
  /// arrays of it share.
  MetaPtr<MetadataOwner> owner;
  /// "java/lang/String", "[I" or "int". A hidden class's is "Name+0x…", which Class.getName shows with a slash.
  std::string_view name;
  MetaPtr<Loader> loader;
  /// Null unless `loader` has adopted the class: see Adoption.h.
  Published<Loader*> adopter;
  MetaPtr<Module> module;
  /// Null until `nestHostOf` has found it.
  Published<Class*> nestHost;
  std::span<MetaPtr<Class>> interfaces;
  /// Of the classes loaded so far, those that can have instances and are this type or a subtype. No array counts.
  Sole<Class> concreteClasses;
  /// In class-file order.
  std::span<Field> fields;
  std::span<Method> methods;
  /// Its <clinit>, or null.
  MetaPtr<Method> initializer;
  /// These three are of the present class file, which a redefinition replaces.
  MetaPtr<RuntimePool> constants;
  ConstantPool pool;
  /// Null unless a tool has changed the class.
  Published<ClassHistory*> history;
  Attributes attributes;
  /// The `contentHash` and size of the class file. The hash is 0 unless a build loaded the class.
  uint64_t fileHash = 0;
  uint32_t fileSize = 0;
  /// The `lockId` of the thread that runs the initialiser.
  Published<uint32_t> initializingThread;
  /// A String that says why initialisation failed.
  Root failure;
  Root protectionDomain, signers;

  Mirror* mirror() const { return mirrorRoot.get<Mirror>(); }
  MetaPtr<Method>* vtable() { return reinterpret_cast<MetaPtr<Method>*>(this + 1); }
  bool is(uint16_t flags) const { return access & flags; }
  bool isInterface() const { return is(kAccInterface); }
  bool isArray() const { return kind == ClassKind::ObjectArray || kind == ClassKind::PrimitiveArray; }
  bool isPrimitive() const { return kind == ClassKind::Primitive; }
  bool isInitialized() const { return state == ClassState::Initialized; }
  bool isRecord() const;
  /// The type of a field that is declared with this class.
  BasicType basicType() const { return isPrimitive() ? elementType : BasicType::Reference; }
  /// The innermost element class of an array, else the class itself.
  Class* elementClass();

  InterfaceEntry& interfaceEntry(const Class* interface) const {
    return interfaceTable[interface->interfaceId & interfaceMask];
  }
  bool isSubtypeOf(const Class* other) const {
    if (this == other) return true;
    if (other->isInterface()) return interfaceEntry(other).interface == other;
    if (other->kind < ClassKind::ObjectArray && other->depth < kDisplaySize) return display[other->depth] == other;
    return isSubtypeOfDeep(other);
  }
  bool isSubtypeOfDeep(const Class* other) const;

  /// Without the injected ones, which come last.
  std::span<Field> declaredFields() const;
  /// Declared members only. An empty descriptor matches any.
  Field* findField(std::string_view name, std::string_view descriptor = {}) const;
  Method* findMethod(std::string_view name, std::string_view descriptor = {}) const;
  std::optional<Bytes> findAttribute(std::string_view name) const { return attributes.find(pool, name); }

  /// As Class.getName gives it.
  std::string externalName() const;
  /// The same without a hidden class's serial numbers, so it does not change from run to run.
  std::string stableName() const;
  /// "Ljava/lang/String;", "[I" or "I".
  std::string descriptor() const;
};

/// The method that a virtual or interface call of `resolved` selects. The receiver is a subtype of its holder.
inline Method* selectMethod(Class* receiver, Method* resolved) {
  if (resolved->tableIndex < 0) return resolved;
  ASSERT(receiver->isSubtypeOf(resolved->holder));
  if (resolved->holder->isInterface()) return receiver->interfaceEntry(resolved->holder).methods[resolved->tableIndex];
  return receiver->vtable()[resolved->tableIndex];
}

/// Whether a class is, or extends, the boot class of this name, which need not be loaded.
bool extendsBootClass(Class* klass, std::string_view name);

} // namespace jaot
