// The native half of programs/NativeInterface.java.
#include <jni.h>
#include <pthread.h>

#include <string>

#define NATIVE(Type, name) extern "C" JNIEXPORT Type JNICALL Java_NativeInterface_##name

namespace {

JavaVM* vm;
jclass testClass;

jstring registered(JNIEnv* env, jclass) { return env->NewStringUTF("registered"); }

void collect(JNIEnv* env) { env->CallStaticVoidMethod(testClass, env->GetStaticMethodID(testClass, "collect", "()V")); }

jobject showFew(JNIEnv* env, jobject first, jobject second, jlong whole, jdouble fraction, jobject lock) {
  collect(env);
  jmethodID show = env->GetStaticMethodID(
      testClass, "showFew", "(Ljava/lang/Object;Ljava/lang/Object;JDLjava/lang/Object;)Ljava/lang/String;");
  return env->CallStaticObjectMethod(testClass, show, first, second, whole, fraction, lock);
}

} // namespace

extern "C" JNIEXPORT jint JNI_OnLoad(JavaVM* loadingVm, void*) {
  vm = loadingVm;
  JNIEnv* env = nullptr;
  vm->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_1_8);
  testClass = static_cast<jclass>(env->NewGlobalRef(env->FindClass("NativeInterface")));
  char name[] = "registered", descriptor[] = "()Ljava/lang/String;";
  JNINativeMethod method{name, descriptor, reinterpret_cast<void*>(registered)};
  env->RegisterNatives(testClass, &method, 1);
  return JNI_VERSION_1_8;
}

NATIVE(jint, overloaded__I)(JNIEnv*, jclass, jint value) { return value + 1; }
NATIVE(jint, overloaded___3Ljava_lang_String_2)(JNIEnv* env, jclass, jarray texts) {
  return env->GetArrayLength(texts);
}
NATIVE(jbyte, odd_1name_00024_000e9)(JNIEnv*, jclass) { return -3; }
NATIVE(jfloat, half)(JNIEnv*, jobject, jfloat value) { return value / 2; }

NATIVE(jobject, fullStatic)(JNIEnv* env, jclass self, jbyte b, jobject first, jfloat f, jlong j, jdouble d,
                            jobject second) {
  return showFew(env, first, second, j + b + env->IsSameObject(self, testClass), f + d, self);
}
NATIVE(jobject, fullInstance)(JNIEnv* env, jobject self, jobject first, jchar c, jdouble d, jobject second,
                              jboolean z) {
  return showFew(env, first, second, c + z, d, self);
}
NATIVE(jlong, overfull)(JNIEnv*, jclass, jint a, jint b, jint c, jint d, jlong e) { return e + a + b + c + d; }

/// More arguments of each kind than there are registers, passed back through `...`.
NATIVE(jstring, spill)
(JNIEnv* env, jclass, jboolean z, jbyte b, jchar c, jshort s, jint i, jlong j, jobject o, jfloat f1, jdouble d1,
 jfloat f2, jdouble d2, jfloat f3, jdouble d3, jfloat f4, jdouble d4, jfloat f5, jdouble d5, jlong j2, jlong j3,
 jlong j4, jlong j5, jobject o2) {
  jmethodID show = env->GetStaticMethodID(
      testClass, "show", "(ZBCSIJLjava/lang/Object;FDFDFDFDFDJJJJLjava/lang/Object;)Ljava/lang/String;");
  collect(env);
  return static_cast<jstring>(env->CallStaticObjectMethod(testClass, show, z, b, c, s, i, j, o, f1, d1, f2, d2, f3, d3,
                                                          f4, d4, f5, d5, j2, j3, j4, j5, o2));
}

NATIVE(jint, dispatch)(JNIEnv* env, jclass, jobject receiver) {
  jmethodID scale = env->GetMethodID(testClass, "scale", "(JB)I");
  jvalue arguments[] = {{.j = 5}, {.b = -1}};
  return env->CallIntMethodA(receiver, scale, arguments) * 1000 +
         env->CallNonvirtualIntMethodA(receiver, testClass, scale, arguments);
}

NATIVE(jobject, makeAndFill)(JNIEnv* env, jclass) {
  jobject object = env->NewObject(testClass, env->GetMethodID(testClass, "<init>", "()V"));
  jfieldID total = env->GetStaticFieldID(testClass, "total", "D");
  env->SetStaticDoubleField(testClass, total, env->GetStaticDoubleField(testClass, total) + 1.5);
  env->SetShortField(object, env->GetFieldID(testClass, "small", "S"), -7);
  jstring text = env->NewStringUTF("filled");
  collect(env);
  env->SetObjectField(object, env->GetFieldID(testClass, "text", "Ljava/lang/String;"), text);
  return object;
}

NATIVE(jstring, strings)(JNIEnv* env, jclass, jstring string) {
  jchar units[2];
  env->GetStringRegion(string, 1, 2, units);
  char region[16] = {};
  env->GetStringUTFRegion(env->NewString(units, 2), 1, 1, region);
  const char* whole = env->GetStringUTFChars(string, nullptr);
  std::string text = std::string(whole) + region + std::to_string(env->GetStringUTFLength(string));
  env->ReleaseStringUTFChars(string, whole);
  return env->NewStringUTF(text.c_str());
}

NATIVE(jboolean, arrays)(JNIEnv* env, jclass, jintArray array) {
  jint* elements = env->GetIntArrayElements(array, nullptr);
  elements[0] = 10;
  env->ReleaseIntArrayElements(array, elements, JNI_COMMIT);
  elements[1] = 20;
  env->ReleaseIntArrayElements(array, elements, JNI_ABORT);
  jint pair[2];
  env->GetIntArrayRegion(array, 0, 2, pair);
  env->SetIntArrayRegion(array, 2, 2, pair);
  jboolean isCopy = JNI_TRUE;
  elements = static_cast<jint*>(env->GetPrimitiveArrayCritical(array, &isCopy));
  elements[4] = 50;
  env->ReleasePrimitiveArrayCritical(array, elements, 0);
  return isCopy;
}

NATIVE(jobject, references)(JNIEnv* env, jclass, jobject kept) {
  jweak weak = env->NewWeakGlobalRef(kept);
  env->PushLocalFrame(4);
  // Only the handle keeps it, through young collections. Its cell has just had another use.
  jstring made = env->NewStringUTF("young");
  env->DeleteGlobalRef(env->NewGlobalRef(made));
  auto young = static_cast<jstring>(env->NewGlobalRef(made));
  env->DeleteLocalRef(made);
  for (int i = 0; i < 10000; ++i) env->DeleteLocalRef(env->NewIntArray(400));
  auto local = static_cast<jintArray>(env->PopLocalFrame(env->NewIntArray(5)));
  collect(env);
  jint facts[] = {env->IsSameObject(weak, kept), env->GetObjectRefType(weak), env->GetObjectRefType(local),
                  env->GetObjectRefType(testClass), env->GetStringLength(young)};
  env->DeleteGlobalRef(young);
  env->DeleteWeakGlobalRef(weak);
  env->SetIntArrayRegion(local, 0, 5, facts);
  return local;
}

NATIVE(void, fail)(JNIEnv* env, jclass, jint how) {
  jint buffer[4];
  char name[] = "scale", descriptor[] = "(JB)I";
  JNINativeMethod notNative{name, descriptor, buffer};
  switch (how) {
  case 0: env->ThrowNew(env->FindClass("java/io/IOException"), "from C"); break;
  case 1: env->FindClass("no/Such"); break;
  case 2: env->GetFieldID(testClass, "small", "I"); break;
  case 3: env->GetStaticMethodID(testClass, "scale", "(JB)I"); break;
  case 4: env->GetIntArrayRegion(env->NewIntArray(2), 1, 3, buffer); break;
  case 5: env->SetObjectArrayElement(env->NewObjectArray(2, testClass, nullptr), 1, testClass); break;
  case 6: env->GetObjectArrayElement(env->NewObjectArray(2, testClass, nullptr), 2); break;
  case 7: env->AllocObject(env->FindClass("java/lang/Number")); break;
  case 8: env->RegisterNatives(testClass, &notNative, 1); break;
  case 9: env->MonitorExit(testClass); break;
  default:
    env->NewByteArray(-1);
    jthrowable thrown = env->ExceptionOccurred();
    env->ExceptionClear();
    if (!env->ExceptionCheck()) env->Throw(thrown);
  }
}

NATIVE(jobject, tail)(JNIEnv* env, jclass, jobject buffer) {
  return env->NewDirectByteBuffer(static_cast<char*>(env->GetDirectBufferAddress(buffer)) + 1,
                                  env->GetDirectBufferCapacity(buffer) - 1);
}

NATIVE(jobject, sameMethod)(JNIEnv* env, jclass, jobject method) {
  return env->ToReflectedMethod(testClass, env->FromReflectedMethod(method), JNI_FALSE);
}

NATIVE(jobject, sameField)(JNIEnv* env, jclass, jobject field) {
  return env->ToReflectedField(testClass, env->FromReflectedField(field), JNI_FALSE);
}

NATIVE(void, callFromOwnThread)(JNIEnv*, jclass) {
  auto body = [](void*) -> void* {
    JNIEnv* env = nullptr;
    jint before = vm->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_1_8);
    char name[] = "foreign";
    JavaVMAttachArgs options{JNI_VERSION_1_8, name, nullptr};
    vm->AttachCurrentThreadAsDaemon(reinterpret_cast<void**>(&env), &options);
    jclass found = env->FindClass("NativeInterface");
    collect(env);
    env->CallStaticVoidMethod(found, env->GetStaticMethodID(found, "greet", "(I)V"), before);
    vm->DetachCurrentThread();
    return nullptr;
  };
  pthread_t thread{};
  pthread_create(&thread, nullptr, body, nullptr);
  pthread_join(thread, nullptr);
}
