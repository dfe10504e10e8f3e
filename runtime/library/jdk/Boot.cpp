#include "runtime/library/jdk/Boot.h"

#include "runtime/base/Options.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Call.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/java/Strings.h"
#include "runtime/library/jdk/Prelinking.h"
#include "runtime/library/jdk/StartMethods.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/Policy.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/threads/Exit.h"
#include "runtime/threads/ToolEvents.h"

namespace jaot::jdk {
namespace {

constinit KnownClass threadGroup{"java/lang/ThreadGroup"}, unsafeConstants{"jdk/internal/misc/UnsafeConstants"};
constinit KnownMethod newSystemGroup{threadGroup, "<init>", "()V"},
    newGroup{threadGroup, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"},
    initializeThread{known::thread, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"},
    phase1{known::system, "initPhase1"}, phase2{known::system, "initPhase2"}, phase3{known::system, "initPhase3"};

Result<> initializeAll(std::initializer_list<std::string_view> names) {
  for (std::string_view name : names) TRY(initializeClass(TRY(loadClass(bootLoader(), name))));
  return {};
}

Result<> createMainThread() {
  Object* name = TRY(newString("main"));
  Object* mainGroup = TRY(construct(newGroup, TRY(construct(newSystemGroup)), name));
  TRY(initializeClass(known::thread));
  // The constructor takes its defaults from the current thread, which is the one that it constructs.
  Object* thread = TRY(heap::allocateInstance(known::thread));
  threads::bindCurrent(thread);
  TRY(call(initializeThread, thread, mainGroup, name));
  threads::setStatus(Thread::current(), ThreadStatus::Runnable);
  return {};
}

Result<> describeMachine() {
  TRY(initializeClass(unsafeConstants));
  KnownField<int32_t>{unsafeConstants, "ADDRESS_SIZE0"}.setStatic(sizeof(void*));
  KnownField<int32_t>{unsafeConstants, "PAGE_SIZE"}.setStatic(kPageSize);
  KnownField<bool>{unsafeConstants, "UNALIGNED_ACCESS"}.setStatic(true);
  return {};
}

} // namespace

Result<> boot() {
  TRY(bootstrapClasses());
  if (linkingPolicy.savesClassFiles) loadStartClasses();
  TRY(initializeAll({"java/lang/String", "java/lang/System", "java/lang/Class"}));
  TRY(describeMachine());
  TRY(createMainThread());
  TRY(initializeAll({"java/lang/Module", "java/lang/reflect/Method", "java/lang/ref/Finalizer"}));
  TRY(call(phase1));
  TRY(preallocateExceptions());
  TRY(initializeAll({"java/lang/invoke/MethodHandle", "java/lang/invoke/ResolvedMethodName",
                     "java/lang/invoke/MemberName", "java/lang/invoke/MethodHandleNatives"}));
  // This phase prints its own errors.
  if (TRY(call<int32_t>(phase2, /*printToStderr=*/false, /*printStackTrace=*/false)) != 0) threads::exitProcess(1);
  TRY(call(phase3));
  forEachClass([](Class*) { ++*bootClassCount; });
  return {};
}

Result<> warmUp() {
  TRY(initializeAll({"java/lang/Shutdown", "java/lang/ApplicationShutdownHooks"}));
  // `ensureDefined` opens a jar, which needs the cleaner, and making the cleaner's thread calls `ensureDefined` for the
  // classes on the stack. Doing this first breaks that cycle.
  TRY(initializeAll({"jdk/internal/ref/CleanerFactory"}));
  // libnio looks these up by name, so no build would find them.
  for (std::string_view name : {"sun/nio/fs/UnixFileStoreAttributes", "sun/nio/fs/UnixMountEntry"})
    TRY(loadClassOrNull(bootLoader(), name));
  // Linking some of the library's own lambdas initialises java.lang.invoke for the program's.
  for (std::string_view name : {"java/util/Comparator", "java/util/function/Function"})
    for (Method& method : TRY(loadClass(bootLoader(), name))->methods) prelinkCallSites(&method);
  return {};
}

void prepareToEnd() {
  static std::atomic<bool> hasEnded = false;
  // Always, since another thread may be just starting something that needs it.
  if (!hasEnded.exchange(true)) runToolHooks(ToolEvent::VmEnding, {});
  for (auto hook : host.beforeExit) hook();
}

void shutDown() {
  static constinit KnownClass shutdown{"java/lang/Shutdown"};
  static constinit KnownMethod runShutdownHooks{shutdown, "shutdown"};
  threads::finishMain();
  if (!call(runShutdownHooks).ok()) takePendingException();
  prepareToEnd();
  threads::endVm();
}

} // namespace jaot::jdk
