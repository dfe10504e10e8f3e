// The table itself, and the functions for references, exceptions, monitors and direct buffers.
#include "runtime/library/jni/Functions.h"

#include "runtime/base/ReleaseTraits.h"
#include "runtime/java/Call.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/library/jni/Monitors.h"
#include "runtime/linking/Resolution.h"
#include "runtime/sync/JavaThread.h"

#include <cstdio>

namespace jaot::jni {
namespace {

constinit KnownClass buffer{"java/nio/Buffer"}, directBuffer{"sun/nio/ch/DirectBuffer"},
    directByteBuffer{"java/nio/DirectByteBuffer"};
constinit KnownField<int64_t> bufferAddress{buffer, "address"};
constinit KnownField<int32_t> bufferCapacity{buffer, "capacity"};
constinit KnownMethod printStackTrace{known::throwable, "printStackTrace", "()V"};

/// Local references have no limit, but programs expect HotSpot's refusal of a larger request.
jint checkLocalCapacity(jint capacity) { return capacity >= 0 && capacity <= 65536 ? JNI_OK : JNI_ERR; }

jint pushLocalFrame(jint capacity) {
  if (checkLocalCapacity(capacity) != JNI_OK) return JNI_ERR;
  Thread::current().jni->pushFrame();
  return JNI_OK;
}

Object* popLocalFrame(Object* result) {
  JniState& state = *Thread::current().jni;
  if (state.frameStarts.size() > 1) state.popFrame();
  return result;
}

void addReferenceFunctions(FunctionTable& table) {
  table.PushLocalFrame = exported<pushLocalFrame>;
  table.PopLocalFrame = exported<popLocalFrame>;
  table.EnsureLocalCapacity = [](JNIEnv*, jint capacity) { return checkLocalCapacity(capacity); };
  table.NewLocalRef = exported<newLocal>;
  table.NewGlobalRef = exported<newGlobal>;
  table.NewWeakGlobalRef = exported<newWeak>;
  table.DeleteLocalRef = [](JNIEnv* env, jobject local) { enterVm<void>(env, [&] { deleteLocal(local); }); };
  table.DeleteGlobalRef = [](JNIEnv* env, jobject global) { enterVm<void>(env, [&] { deleteGlobal(global); }); };
  table.DeleteWeakGlobalRef = table.DeleteGlobalRef;
  table.GetObjectRefType = [](JNIEnv*, jobject reference) { return kindOf(reference); };
  table.IsSameObject = exported<[](Object* first, Object* second) { return first == second; }>;
}

jint throwExisting(Object* throwable) {
  Thread::current().pendingException = throwable;
  return JNI_OK;
}

Result<Object*> newThrowable(Class* klass, const char* message) {
  std::string_view descriptor = message ? "(Ljava/lang/String;)V" : "()V";
  Method* constructor = klass->findMethod("<init>", descriptor);
  if (!constructor)
    return throwNew("java/lang/NoSuchMethodError", concat(klass->externalName(), ": method 'void <init>(",
                                                          message ? "java.lang.String" : "", ")' not found"));
  if (!message) return construct(constructor);
  return construct(constructor, TRY(newString(message)));
}

jint throwNewInstance(Class* klass, const char* message) {
  takePendingException();
  Result<Object*> throwable = newThrowable(klass, message);
  return throwable.ok() ? throwExisting(*throwable) : JNI_ERR;
}

void describeException() {
  Object* throwable = takePendingException();
  if (!throwable) return;
  if (Object* thread = Thread::current().javaThread.get())
    std::fprintf(stderr, "Exception in thread \"%s\" ", threads::nameOf(thread).c_str());
  if (!callVirtual(printStackTrace, throwable).ok()) takePendingException();
}

void addExceptionFunctions(FunctionTable& table) {
  table.Throw = exported<throwExisting>;
  table.ThrowNew = exported<throwNewInstance>;
  table.ExceptionOccurred = exported<[] { return Thread::current().pendingException.get(); }>;
  // A collection may move the exception meanwhile, but never makes it null.
  table.ExceptionCheck = [](JNIEnv*) -> jboolean { return Thread::current().pendingException.bits != 0; };
  table.ExceptionClear = exported<takePendingException>;
  table.ExceptionDescribe = exported<describeException>;
  table.FatalError = [](JNIEnv*, const char* message) { fatalError(message); };
}

bool isDirectBuffer(Object* object) { return object && object->klass->isSubtypeOf(directBuffer); }

void* directBufferAddress(Object* object) {
  return isDirectBuffer(object) ? reinterpret_cast<void*>(bufferAddress.get(object)) : nullptr;
}

jlong directBufferCapacity(Object* object) { return isDirectBuffer(object) ? bufferCapacity.get(object) : -1; }

FunctionTable makeTable() {
  FunctionTable table{};
  table.GetVersion = [](JNIEnv*) { return jdk::traits().jniVersion; };
  table.IsVirtualThread =
      exported<[](Object* thread) { return thread && extendsBootClass(thread->klass, "java/lang/BaseVirtualThread"); }>;
  table.GetJavaVM = [](JNIEnv*, JavaVM** vm) { return *vm = javaVm(), JNI_OK; };
  table.MonitorEnter = exported<[](Object* object) { return statusOf(enterMonitor(object)); }>;
  table.MonitorExit = exported<[](Object* object) { return statusOf(exitMonitor(object)); }>;
  table.NewDirectByteBuffer = exported<newDirectBuffer>;
  table.GetDirectBufferAddress = exported<directBufferAddress>;
  table.GetDirectBufferCapacity = exported<directBufferCapacity>;
  addReferenceFunctions(table);
  addExceptionFunctions(table);
  addClassFunctions(table);
  addMemberFunctions(table);
  addArrayFunctions(table);
  addStringFunctions(table);
  return table;
}

} // namespace

const FunctionTable& functionTable() {
  static const FunctionTable table = makeTable();
  return table;
}

Result<Object*> newDirectBuffer(const void* address, int64_t capacity) {
  Method* constructor = directByteBuffer->findMethod("<init>", jdk::traits().directBufferConstructor);
  if (constructor->argumentTypes.end()[-1] == BasicType::Long)
    return construct(constructor, reinterpret_cast<int64_t>(address), capacity);
  return construct(constructor, reinterpret_cast<int64_t>(address), static_cast<int32_t>(capacity));
}

} // namespace jaot::jni
