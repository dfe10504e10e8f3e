// Calls from C to a method handle, which the library has reduced to primitives.
#include "runtime/arch/FloatingMode.h"
#include "runtime/base/Mutex.h"
#include "runtime/java/Call.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/MemberName.h"
#include "runtime/library/foreign/Storages.h"
#include "runtime/library/jni/References.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/sync/JavaThread.h"

#include <alloca.h>
#include <cstdio>
#include <sys/mman.h>

namespace jaot::foreign {
namespace {

constinit KnownClass registersClass{"jdk/internal/foreign/abi/UpcallLinker$CallRegs"};
constinit KnownField<Array*> argumentsField{registersClass, "argRegs"}, resultsField{registersClass, "retRegs"};

struct Upcall : ThunkTarget {
  jobject handle;
  std::vector<Storage> arguments, results;
  bool usesReturnBuffer;
};

constinit Mutex thunkLock{"upcall thunks"};
[[clang::no_destroy]] std::vector<char*> spareThunks;

ThunkData& dataOf(char* thunk) { return *reinterpret_cast<ThunkData*>(thunk + kPageSize); }

/// Null if the system gives no memory.
char* takeThunk() {
  std::lock_guard guard(thunkLock);
  if (spareThunks.empty()) {
    void* memory = mmap(nullptr, 2 * kPageSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return nullptr;
    for (size_t offset = 0; offset < kPageSize; offset += sizeof(ThunkData))
      writeThunk(spareThunks.emplace_back(static_cast<char*>(memory) + offset), kPageSize);
    if (mprotect(memory, kPageSize, PROT_READ | PROT_EXEC) != 0) {
      spareThunks.clear();
      munmap(memory, 2 * kPageSize);
      return nullptr;
    }
  }
  char* thunk = spareThunks.back();
  spareThunks.pop_back();
  return thunk;
}

/// C has no way to take an exception, so as on HotSpot the process ends.
[[noreturn]] void endWithException() {
  printThrowable(takePendingException());
  std::fputs("Unrecoverable uncaught exception encountered. The VM will now exit\n", stderr);
  threads::exitProcess(1);
}

/// A thread that C started stays attached, as a daemon, until it ends.
struct Attachment {
  Attachment() {
    threads::attachForeign();
    if (!threads::bindForeign(nullptr, nullptr, /*daemon=*/true).ok()) endWithException();
    threads::leaveForeign();
  }
  ~Attachment() {
    if (Thread::attached) threads::detachForeign();
  }
  Attachment(const Attachment&) = delete;
  Attachment& operator=(const Attachment&) = delete;
};

void runHandle(const Upcall& upcall, ForeignFrame& frame) {
  // Two vector registers.
  constexpr size_t kLargestReturnBuffer = 32;
  alignas(16) char buffer[kLargestReturnBuffer] = {};
  frame.returnBuffer = reinterpret_cast<uintptr_t>(buffer);
  // Copies, because the handle may close the upcall's arena, which frees `upcall`.
  const std::vector<Storage> results = upcall.results;
  bool usesReturnBuffer = upcall.usesReturnBuffer;

  Object* handle = jni::resolve(upcall.handle);
  Method* entry = methodOfHandle(handle);
  auto *slots = static_cast<Slot*>(alloca(entry->argumentSlots * sizeof(Slot))), *end = slots;
  *end++ = Slot::of(handle);
  const BasicType* type = &entry->argumentTypes[1];
  for (Storage storage : upcall.arguments) {
    end += slotCount(*type);
    end[-1] = fromRegister(frame.at(storage), *type++);
  }
  Result<Slot> result = invoke(entry, slots);
  if (!result.ok()) endWithException();

  for (const char* next = buffer; Storage storage : results) {
    if (usesReturnBuffer)
      std::memcpy(&frame.at(storage), std::exchange(next, next + storage.bufferedBytes()), sizeof(uint64_t));
    else
      frame.at(storage) = toRegister(*result, entry->returnType);
  }
}

void run(ThunkTarget* target, ForeignFrame* frame) {
  processor::StandardFloatingMode mode;
  if (!Thread::attached) thread_local const Attachment attachment;
  Thread::current().unblocked([&] { runHandle(*static_cast<Upcall*>(target), *frame); });
}

int64_t makeUpcall(Object* handle, Object* /*abi*/, Object* registers, bool usesReturnBuffer) {
  std::vector<Storage> arguments = storagesIn(argumentsField.get(registers));
  std::vector<Storage> results = storagesIn(resultsField.get(registers));
  char* thunk = takeThunk();
  if (thunk)
    dataOf(thunk) = thunkDataFor(
        new Upcall{{run}, jni::newGlobal(handle), std::move(arguments), std::move(results), usesReturnBuffer});
  return reinterpret_cast<int64_t>(thunk);
}

bool freeUpcall(int64_t address) {
  auto* thunk = reinterpret_cast<char*>(address);
  auto* upcall = static_cast<Upcall*>(std::exchange(dataOf(thunk).target, nullptr));
  jni::deleteGlobal(upcall->handle);
  delete upcall;
  std::lock_guard guard(thunkLock);
  spareThunks.push_back(thunk);
  return true;
}

constexpr Builtin kLinkerBuiltins[] = {builtin<doNothing>("registerNatives"), builtin<makeUpcall>("makeUpcallStub")};
const BuiltinClass linkerRegistration{"jdk/internal/foreign/abi/UpcallLinker", kLinkerBuiltins};

constexpr Builtin kStubBuiltins[] = {builtin<doNothing>("registerNatives"), builtin<freeUpcall>("freeUpcallStub0")};
const BuiltinClass stubRegistration{"jdk/internal/foreign/abi/UpcallStubs", kStubBuiltins};

} // namespace
} // namespace jaot::foreign
