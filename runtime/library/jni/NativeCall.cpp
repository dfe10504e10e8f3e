#include "runtime/library/jni/NativeCall.h"

#include "runtime/arch/DynamicCall.h"
#include "runtime/base/ReleaseTraits.h"
#include "runtime/base/Utf8.h"
#include "runtime/execution/NativeMethod.h"
#include "runtime/java/Call.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/library/jni/Libjava.h"
#include "runtime/library/jni/References.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/NativeBindings.h"
#include "runtime/threads/ThreadRecord.h"

#include <alloca.h>
#include <cstdio>

namespace jaot {
namespace {

constinit KnownMethod findNative{known::classLoader, "findNative"};

/// Escapes modified UTF-8 as the JNI specification's "Resolving Native Method Names" says.
std::string mangle(std::string_view text) {
  constexpr std::string_view kNumbered = "_;[";
  std::string mangled;
  for (unsigned unit : decodeUtf8(text)) {
    if ((unit >= '0' && unit <= '9') || ((unit | 0x20) >= 'a' && (unit | 0x20) <= 'z')) {
      mangled += static_cast<char>(unit);
    } else if (unit == '/') {
      mangled += '_';
    } else if (unit < 0x80 && kNumbered.find(static_cast<char>(unit)) != std::string_view::npos) {
      mangled += concat('_', kNumbered.find(static_cast<char>(unit)) + 1);
    } else {
      char escape[12];
      std::snprintf(escape, sizeof escape, "_0%04x", unit);
      mangled += escape;
    }
  }
  return mangled;
}

Result<void*> findSymbol(const Method* method, const std::string& name) {
  Loader* loader = method->holder->loader;
  if (loader->isBoot())
    if (void* function = jni::findInLibjava(name.c_str())) return function;
  Object* javaName = TRY(newString(name));
  if (jdk::traits().checksNativeAccess)
    return reinterpret_cast<void*>(TRY(call<int64_t>(findNative, loader->object.get(), method->holder->mirror(),
                                                     javaName, TRY(newString(method->name)))));
  return reinterpret_cast<void*>(TRY(call<int64_t>(findNative, loader->object.get(), javaName)));
}

Result<void*> findFunction(Method* method) {
  TRY(jni::loadLibjava());
  jni::admitNative(method);
  std::string shortName =
      concat("Java_", mangle(method->holder->name), '_', mangle(nativeBindings::boundNameOf(method)));
  void* function = TRY(findSymbol(method, shortName));
  if (!function) {
    std::string_view descriptor = method->descriptor, parameters = descriptor.substr(1, descriptor.find(')') - 1);
    function = TRY(findSymbol(method, concat(shortName, "__", mangle(parameters))));
  }
  if (!function) return throwNew("java/lang/UnsatisfiedLinkError", concat('\'', method->externalName(), '\''));
  nativeBindings::bind(method, function);
  return function;
}

Slot resultOf(BasicType type, DynamicCall::Returned returned) {
  switch (type) {
  case BasicType::Boolean: return Slot::of(static_cast<jboolean>(returned.integer) != 0);
  case BasicType::Byte: return Slot::of(static_cast<jbyte>(returned.integer));
  case BasicType::Char: return Slot::of(static_cast<jchar>(returned.integer));
  case BasicType::Short: return Slot::of(static_cast<jshort>(returned.integer));
  case BasicType::Int: return Slot::of(static_cast<jint>(returned.integer));
  case BasicType::Long: return {returned.integer};
  case BasicType::Float: return {static_cast<uint32_t>(Slot::of(returned.floating).bits)};
  case BasicType::Double: return Slot::of(returned.floating);
  case BasicType::Reference: return Slot::of(jni::resolve(reinterpret_cast<jobject>(returned.integer)));
  case BasicType::Void: break;
  }
  return {};
}

} // namespace

Result<Slot> callWithRegisters(Method* method, void* function, unsigned references, const uint64_t* integers,
                               const uint64_t* floats) {
  ASSERT_MAY_SAFEPOINT();
  jni::NativeFrame locals;
  // The Java arguments move up by one register or by two, so the last of them is spare in a static method.
  uint64_t registers[1 + kIntegerArgumentRegisters] = {reinterpret_cast<uintptr_t>(locals.env())};
  if (method->isStatic()) registers[1] = reinterpret_cast<uintptr_t>(method->holder->mirror());
  uint64_t* arguments = &registers[1 + method->isStatic()];
  for (unsigned index = 0; index < kIntegerArgumentRegisters - 1; ++index) {
    uint64_t address = uint64_t{static_cast<uint32_t>(integers[index])} << referenceShift;
    // An unused register could hold a stale reference.
    uint64_t other = index < method->argumentTypes.size() ? integers[index] : 0;
    arguments[index] = references >> index & 1 ? address : other;
  }
  return runAsNativeMethod(
      method, nullptr, reinterpret_cast<Object*>(registers[1]), [&](NativeFrame& frame) -> Result<Slot> {
        // Thread::blocking, with only the arguments to be scanned. A continuation cannot yield within native code.
        ThreadRecord& thread = ThreadRecord::current();
        frame.stackPointer = std::end(registers);
        const void* outerTop = std::exchange(thread.stackTop, std::begin(registers));
        thread.stopRunning();
        DynamicCall::Returned returned = DynamicCall::callWithRegisters(function, registers, floats);
        thread.startRunning();
        thread.stackTop = outerTop;
        if (thread.pendingException.bits) return Thrown{};
        return resultOf(method->returnType, returned);
      });
}

Result<Slot> jni::callInLibrary(Method* method, const Slot* arguments) {
  void* function = nativeBindings::functionOf(method);
  if (!function) [[unlikely]]
    function = TRY(findFunction(method));

  NativeFrame frame;
  // It lies on the stack, and so keeps the objects among the arguments in place.
  size_t stackBytes = sizeof(uint64_t) * DynamicCall::stackWordsFor(method->argumentTypes.size() + 2);
  DynamicCall call(static_cast<uint64_t*>(std::memset(alloca(stackBytes), 0, stackBytes)));
  auto addReference = [&](Object* object) { call.addInteger(reinterpret_cast<uintptr_t>(argumentReference(object))); };
  call.addInteger(reinterpret_cast<uintptr_t>(frame.env()));
  if (method->isStatic()) addReference(method->holder->mirror());
  for (BasicType type : method->argumentTypes) {
    arguments += slotCount(type);
    Slot value = arguments[-1];
    if (type == BasicType::Reference)
      addReference(value.as<Object*>());
    else if (type == BasicType::Float || type == BasicType::Double)
      call.addFloating(value.bits);
    else
      call.addInteger(type == BasicType::Long ? value.as<int64_t>() : value.as<int32_t>());
  }
  DynamicCall::Returned returned{};
  TRY(frame.run([&] { returned = call.call(function); }));
  return resultOf(method->returnType, returned);
}

} // namespace jaot
