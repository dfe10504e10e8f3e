// The native half of cli/java/process/InProcess.java.
#include <dirent.h>
#include <fcntl.h>
#include <jni.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <xmmintrin.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#define NATIVE(Type, name) extern "C" JNIEXPORT Type JNICALL Java_InProcess_##name

namespace {

JavaVM* vm;
std::atomic<bool> isTornDown = false;

void openPage(int /*signal*/, siginfo_t* fault, void* /*context*/) { mprotect(fault->si_addr, 1, PROT_READ); }

[[gnu::constructor]] void start() {
  // As -ffast-math has a library do.
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  if (!std::getenv("HANDLES_FAULTS")) return;
  struct sigaction action{};
  action.sa_sigaction = openPage;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, nullptr);
}

void tearDown() {
  void* env = nullptr;
  std::printf("exit handler, with GetEnv %d\n", vm->GetEnv(&env, JNI_VERSION_1_8));
  // A call that was on its way here may still arrive.
  usleep(20'000);
  isTornDown = true;
  usleep(20'000);
}

std::string restOf(FILE* stream) {
  if (!stream) return "no stream";
  std::string text;
  for (int letter = 0; (letter = std::getc(stream)) != EOF;) text += static_cast<char>(letter);
  std::fclose(stream);
  return text;
}

/// Past any wrapper of the C library's functions.
std::string readRaw(int file) {
  char buffer[100];
  long count = syscall(SYS_read, file, buffer, sizeof buffer);
  close(file);
  return count < 0 ? "no bytes" : std::string(buffer, count);
}

[[gnu::noinline]] int descend(int depth) {
  volatile char frame[1000] = {1};
  return depth == 0 ? 0 : descend(depth - 1) + frame[0];
}

} // namespace

/// Preloaded, this does for one process what vm.memfd_noexec does for all.
extern "C" int memfd_create(const char* name, unsigned flags) noexcept {
  int file = static_cast<int>(syscall(SYS_memfd_create, name, flags));
  if (std::getenv("NO_EXECUTABLE_MEMFD")) fchmod(file, DEFFILEMODE);
  return file;
}

NATIVE(void, record)(JNIEnv* env, jclass) {
  env->GetJavaVM(&vm);
  std::fputs("one record\n", std::fopen("journal", "w"));
  std::atexit(tearDown);
}

NATIVE(void, use)(JNIEnv*, jclass) {
  if (isTornDown) std::abort();
}

NATIVE(jint, touchClosedPage)(JNIEnv*, jclass) {
  return *static_cast<volatile int*>(mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

NATIVE(jint, descend)(JNIEnv*, jclass, jint kilobytes) { return descend(kilobytes); }

NATIVE(void, useDeleted)(JNIEnv* env, jclass) {
  jstring text = env->NewStringUTF("gone");
  env->DeleteLocalRef(text);
  env->GetStringLength(text);
}

NATIVE(jstring, readInManyWays)(JNIEnv* env, jclass, jstring name, jobject opened) {
  const char* path = env->GetStringUTFChars(name, nullptr);
  int fromJava = env->GetIntField(opened, env->GetFieldID(env->GetObjectClass(opened), "fd", "I"));
  std::string word;
  std::ifstream(path) >> word;
  std::string text = restOf(std::fopen(path, "r")) + restOf(fdopen(open(path, O_RDONLY), "r")) +
                     readRaw(open(path, O_RDONLY)) + readRaw(fcntl(fromJava, F_DUPFD, 0)) + word + ' ' +
                     std::to_string(faccessat(AT_FDCWD, path, R_OK, 0));
  dirent** entries = nullptr;
  int count = scandir(std::filesystem::path(path).parent_path().c_str(), &entries, nullptr, alphasort);
  return env->NewStringUTF((text + ' ' + (count > 0 ? entries[count - 1]->d_name : "no entries")).c_str());
}

/// Writes to a young array that nothing else holds, after collections that would have moved it.
NATIVE(jint, writeCriticalAfterCollections)(JNIEnv* env, jclass type) {
  jmethodID make = env->GetStaticMethodID(type, "newArray", "()[I"),
            churn = env->GetStaticMethodID(type, "churn", "()V");
  auto* array = static_cast<jintArray>(env->CallStaticObjectMethod(type, make));
  // In the heap of C, where the collector does not look.
  auto* volatile hidden = new uintptr_t(~reinterpret_cast<uintptr_t>(env->GetPrimitiveArrayCritical(array, nullptr)));
  env->CallStaticVoidMethod(type, churn);
  auto* elements = reinterpret_cast<jint*>(~*hidden);
  delete hidden;
  elements[0] = 7;
  env->ReleasePrimitiveArrayCritical(array, elements, 0);
  jint value = 0;
  env->GetIntArrayRegion(array, 0, 1, &value);
  return value;
}
