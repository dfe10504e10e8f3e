// JNI's functions for classes, for finding their members, and for registering natives.
#include "runtime/frames/Stack.h"
#include "runtime/java/Call.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/library/jni/Functions.h"
#include "runtime/library/reflection/Callers.h"
#include "runtime/library/reflection/Reflection.h"
#include "runtime/linking/Modules.h"
#include "runtime/linking/NativeBindings.h"
#include "runtime/linking/PackageAccess.h"
#include "runtime/linking/Resolution.h"

namespace jaot::jni {
namespace {

constexpr std::string_view kNativeLibraries = "jdk/internal/loader/NativeLibraries";
constinit KnownClass nativeLibraries{kNativeLibraries};
constinit KnownMethod getFromClass{nativeLibraries, "getFromClass"};
constinit KnownMethod getSystemClassLoader{known::classLoader, "getSystemClassLoader"};

/// The loader of the running native method, or of the class that loads or unloads a library.
Result<Loader*> contextLoader() {
  Class* caller = nullptr;
  walkStack(Thread::current(), [&](JavaFrame frame) {
    caller = frame.method->holder;
    return false;
  });
  // Initialisers that a restored VM runs again have no frame, and are the boot loader's.
  if (!caller && !Thread::current().jni->isForeign) return bootLoader();
  if (caller && caller->name == kNativeLibraries) {
    Mirror* loading = TRY(call<Mirror*>(getFromClass));
    caller = loading ? loading->reflected.get() : nullptr;
  }
  return caller ? caller->loader.get() : loaderOf(TRY(call<Object*>(getSystemClassLoader)));
}

Result<Class*> findClass(const char* text) {
  if (!text) return throwNew("java/lang/NoClassDefFoundError", "No class name given");
  std::string_view name = text;
  if (name.starts_with('L') && name.ends_with(';')) name = name.substr(1, name.size() - 2);
  Loader* loader = TRY(contextLoader());
  Class* klass = TRY(loadClass(loader, name));
  if (Class* caller = callerClass(0)) TRY(checkPackageAccess(loader, caller, klass));
  TRY(initializeClass(klass));
  return klass;
}

Result<Class*> defineFromBytes(const char* name, Object* loader, const jbyte* bytes, jsize length) {
  Loader* admitted = TRY(admitLoader(loader));
  return defineClass({.loader = admitted,
                      .name = name ? name : "",
                      .bytes = {reinterpret_cast<const uint8_t*>(bytes), static_cast<size_t>(length)}});
}

Class* superclassOf(Class* klass) { return klass->isInterface() ? nullptr : klass->super.get(); }

bool isAssignable(Class* from, Class* to) {
  return from->isPrimitive() || to->isPrimitive() ? from == to : from->isSubtypeOf(to);
}

Result<Object*> moduleOf(Class* klass) {
  if (!klass) return throwNew("java/lang/NullPointerException", "class is null");
  return moduleObject(klass->module);
}

template <bool IsStatic> Result<Field*> findFieldId(Class* klass, const char* name, const char* descriptor) {
  TRY(initializeClass(klass));
  Field* field = lookupField(klass, name, descriptor);
  if (field && field->isStatic() == IsStatic) return field;
  return throwNew("java/lang/NoSuchFieldError",
                  IsStatic ? name : concat(klass->externalName(), '.', name, ' ', descriptor));
}

template <bool IsStatic> Result<Method*> findMethodId(Class* klass, const char* name, const char* descriptor) {
  TRY(initializeClass(klass));
  if (!name) name = "<init>";
  Method* method = name[0] == '<' ? klass->findMethod(name, descriptor) : lookupMethod(klass, name, descriptor);
  if (method && method->isStatic() == IsStatic) return method;
  return throwNew("java/lang/NoSuchMethodError",
                  concat(IsStatic ? "static " : "", klass->descriptor(), '.', name, descriptor));
}

/// Using a reflected member initialises its class, as finding it by name does.
template <auto MemberOf> auto fromReflected(Object* reflected) -> Result<decltype(MemberOf(reflected))> {
  auto* member = MemberOf(reflected);
  TRY(initializeClass(member->holder));
  return member;
}

Result<> registerNative(Class* klass, const JNINativeMethod& native) {
  Method* method = lookupMethod(klass, native.name, native.signature);
  if (method && !method->is(kAccNative))
    for (Method& wrapped : method->holder->methods)
      if (wrapped.is(kAccNative) && wrapped.descriptor == method->descriptor &&
          nativeBindings::boundNameOf(&wrapped) == method->name)
        method = &wrapped;
  if (method && method->is(kAccNative)) {
    nativeBindings::bind(method, native.fnPtr);
    return {};
  }
  return throwNew("java/lang/NoSuchMethodError",
                  concat("Method '", externalMethodName(klass->externalName(), native.name, native.signature), "' ",
                         method ? "is not declared as native" : "name or signature does not match"));
}

jint registerNatives(Class* klass, const JNINativeMethod* natives, jint count) {
  for (const JNINativeMethod& native : std::span(natives, count))
    if (!registerNative(klass, native).ok()) return JNI_ERR;
  return JNI_OK;
}

jint unregisterNatives(Class* klass) {
  for (Method& method : klass->methods)
    if (method.kind == MethodKind::Native) nativeBindings::bind(&method, nullptr);
  return JNI_OK;
}

} // namespace

void addClassFunctions(FunctionTable& table) {
  table.DefineClass = exported<defineFromBytes>;
  table.FindClass = exported<findClass>;
  table.GetSuperclass = exported<superclassOf>;
  table.IsAssignableFrom = exported<isAssignable>;
  table.GetObjectClass = exported<[](Object* object) { return object->klass.get(); }>;
  table.IsInstanceOf =
      exported<[](Object* object, Class* klass) { return !object || isAssignable(object->klass, klass); }>;
  table.GetModule = exported<moduleOf>;
  table.GetFieldID = exported<findFieldId<false>>;
  table.GetStaticFieldID = exported<findFieldId<true>>;
  table.GetMethodID = exported<findMethodId<false>>;
  table.GetStaticMethodID = exported<findMethodId<true>>;
  table.FromReflectedField = exported<fromReflected<fieldOf>>;
  table.FromReflectedMethod = exported<fromReflected<methodOf>>;
  table.ToReflectedField = exported<[](Class*, Field* field, jboolean) { return reflectField(field); }>;
  table.ToReflectedMethod = exported<[](Class*, Method* method, jboolean) { return reflectMethod(method); }>;
  table.RegisterNatives = exported<registerNatives>;
  table.UnregisterNatives = exported<unregisterNatives>;
}

} // namespace jaot::jni
