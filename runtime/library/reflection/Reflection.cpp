#include "runtime/library/reflection/Reflection.h"

#include "runtime/heap/Heap.h"
#include "runtime/java/Arrays.h"
#include "runtime/java/Boxing.h"
#include "runtime/java/Call.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Strings.h"
#include "runtime/linking/ClassRelations.h"
#include "runtime/linking/Loading.h"

namespace jaot {
namespace {

constexpr uint16_t kFieldModifiers = kAccPublic | kAccPrivate | kAccProtected | kAccStatic | kAccFinal | kAccVolatile |
                                     kAccTransient | kAccSynthetic | kAccEnum;
constexpr uint16_t kMethodModifiers = kAccPublic | kAccPrivate | kAccProtected | kAccStatic | kAccFinal |
                                      kAccSynchronized | kAccBridge | kAccVarargs | kAccNative | kAccAbstract |
                                      kAccStrict | kAccSynthetic;
/// JVMS §4.3.3.
constexpr size_t kMaximumArgumentSlots = 255;

/// The fields that Field, Method and Constructor each declare under the same names.
struct MemberLayout {
  constexpr explicit MemberLayout(KnownClass& klass)
      : klass(klass), holder(klass, "clazz"), signature(klass, "signature"), annotations(klass, "annotations"),
        slot(klass, "slot"), modifiers(klass, "modifiers") {}

  Result<Object*> allocate(Class* declarer, const MemberInfo& member, ptrdiff_t index, uint16_t modifierMask) {
    TRY(initializeClass(klass));
    Object* object = TRY(heap::allocateInstance(klass));
    holder.set(object, declarer->mirror());
    slot.set(object, static_cast<int32_t>(index));
    modifiers.set(object, member.access & modifierMask);
    signature.set(object, TRY(genericSignature(declarer, member.attributes)));
    annotations.set(object, TRY(attributeBytes(declarer, member.attributes, kAnnotationsAttribute)));
    return object;
  }

  KnownClass& klass;
  KnownField<Mirror*> holder;
  KnownField<Object*> signature, annotations;
  KnownField<int32_t> slot, modifiers;
};

struct ExecutableLayout : MemberLayout {
  constexpr explicit ExecutableLayout(KnownClass& klass)
      : MemberLayout(klass), parameterTypes(klass, "parameterTypes"), exceptionTypes(klass, "exceptionTypes"),
        parameterAnnotations(klass, "parameterAnnotations") {}

  KnownField<Array*> parameterTypes, exceptionTypes, parameterAnnotations;
};

constinit KnownClass fieldClass{"java/lang/reflect/Field"}, methodClass{"java/lang/reflect/Method"},
    constructorClass{"java/lang/reflect/Constructor"},
    invocationTargetException{"java/lang/reflect/InvocationTargetException"};
constinit MemberLayout fieldLayout{fieldClass};
constinit ExecutableLayout methodLayout{methodClass}, constructorLayout{constructorClass};
constinit KnownField<Object*> fieldName{fieldClass, "name"}, fieldType{fieldClass, "type"},
    methodName{methodClass, "name"}, methodReturnType{methodClass, "returnType"},
    methodAnnotationDefault{methodClass, "annotationDefault"};
constinit KnownField<bool> fieldTrustedFinal{fieldClass, "trustedFinal"};
constinit KnownMethod wrapTargetException{invocationTargetException, "<init>", "(Ljava/lang/Throwable;)V"};

ExecutableLayout& layoutOf(Object* executable) {
  return executable->klass == methodClass.get() ? methodLayout : constructorLayout;
}

Result<Object*> typeMirror(Class* from, std::string_view descriptor) {
  return TRY(loadTypeFor(from, descriptor))->mirror();
}

Result<Slot> convertArgument(Object* argument, Class* type) {
  if (type->isPrimitive()) return unboxAs(argument, type->elementType);
  if (argument && !argument->klass->isSubtypeOf(type)) return throwIllegalArgument("argument type mismatch");
  return Slot::of(argument);
}

Result<Slot> invokeWithArray(Method* target, Object* receiver, Array* types, Array* arguments) {
  if ((arguments ? arguments->length : 0) != types->length) return throwIllegalArgument("wrong number of arguments");
  Slot slots[kMaximumArgumentSlots];
  size_t count = 0;
  if (!target->isStatic()) slots[count++] = Slot::of(receiver);
  for (int32_t i = 0; i < types->length; ++i) {
    Class* type = types->objectAt<Mirror>(i)->reflected;
    count += slotCount(type->basicType());
    slots[count - 1] = TRY(convertArgument(arguments->objectAt(i), type));
  }
  Result<Slot> result = invoke(target, slots);
  if (result.ok()) return result;
  Object* thrown = takePendingException();
  return throwObject(TRY(construct(wrapTargetException, thrown)));
}

} // namespace

Result<Object*> reflectField(Field* field) {
  Class* holder = field->holder;
  Object* object = TRY(fieldLayout.allocate(holder, *field, field - holder->fields.data(), kFieldModifiers));
  fieldName.set(object, TRY(internString(field->name)));
  fieldType.set(object, TRY(typeMirror(holder, field->descriptor)));
  fieldTrustedFinal.set(object, isUnmodifiable(field));
  return object;
}

Result<Object*> reflectMethod(Method* method) {
  Class* holder = method->holder;
  Attributes attributes = method->attributes();
  ExecutableLayout& layout = method->isConstructor ? constructorLayout : methodLayout;
  Object* object = TRY(layout.allocate(holder, *method, method - holder->methods.data(), kMethodModifiers));

  auto parameterType = [&](std::string_view descriptor) { return typeMirror(holder, descriptor); };
  layout.parameterTypes.set(
      object, TRY(mapToArray(known::classClass, parameterDescriptors(method->descriptor), parameterType)));
  if (!method->isConstructor) {
    methodName.set(object, TRY(internString(method->name)));
    methodReturnType.set(object, TRY(typeMirror(holder, returnDescriptor(method->descriptor))));
    methodAnnotationDefault.set(object, TRY(attributeBytes(holder, attributes, "AnnotationDefault")));
  }
  std::vector<Class*> exceptions;
  // A copy, since a loader may redefine the class meanwhile.
  ConstantPool pool = holder->pool;
  for (uint16_t index : indexList(method->attributes().find(pool, "Exceptions")))
    exceptions.push_back(TRY(loadClassFor(holder, pool.text(index))));
  layout.exceptionTypes.set(object, TRY(newClassArray(exceptions)));
  layout.parameterAnnotations.set(object,
                                  TRY(attributeBytes(holder, attributes, "RuntimeVisibleParameterAnnotations")));
  return object;
}

Field* fieldOf(Object* reflectedField) {
  return &fieldLayout.holder.get(reflectedField)->reflected->fields[fieldLayout.slot.get(reflectedField)];
}

Method* methodOf(Object* methodOrConstructor) {
  ExecutableLayout& layout = layoutOf(methodOrConstructor);
  return &layout.holder.get(methodOrConstructor)->reflected->methods[layout.slot.get(methodOrConstructor)];
}

bool isUnmodifiable(const Field* field) {
  return field->is(kAccFinal) && (field->isStatic() || field->holder->isHidden || field->holder->isRecord());
}

Result<Object*> invokeReflected(Object* reflectedMethod, Object* receiver, Array* arguments) {
  Method* method = methodOf(reflectedMethod);
  TRY(initializeClass(method->holder));
  Method* target = method;
  if (!method->isStatic()) {
    if (!receiver) return throwNullPointer();
    if (!receiver->klass->isSubtypeOf(method->holder))
      return throwIllegalArgument("object is not an instance of declaring class");
    target = selectMethod(receiver->klass, method);
  }
  Array* types = methodLayout.parameterTypes.get(reflectedMethod);
  return box(method->returnType, TRY(invokeWithArray(target, receiver, types, arguments)));
}

Result<Object*> constructReflected(Object* reflectedConstructor, Array* arguments) {
  Method* constructor = methodOf(reflectedConstructor);
  Class* klass = constructor->holder;
  TRY(initializeClass(klass));
  if (klass->is(kAccAbstract | kAccInterface))
    return throwNew("java/lang/InstantiationException", klass->externalName());
  if (klass->kind == ClassKind::Mirror) return throwNew("java/lang/IllegalAccessException", klass->externalName());
  Object* object = TRY(heap::allocateInstance(klass));
  TRY(invokeWithArray(constructor, object, constructorLayout.parameterTypes.get(reflectedConstructor), arguments));
  return object;
}

Result<Array*> attributeBytes(Class* holder, Attributes attributes, std::string_view name) {
  std::optional<Bytes> contents = attributes.find(holder->pool, name);
  return contents ? newByteArray(*contents) : nullptr;
}

Result<Object*> genericSignature(Class* holder, Attributes attributes) {
  // Before version 49 the attribute meant nothing, and was not checked.
  std::optional<Bytes> contents = attributes.find(holder->pool, "Signature");
  if (!contents || holder->majorVersion < 49) return nullptr;
  return newString(holder->pool.utf8(readBig16(contents->data())));
}

} // namespace jaot
