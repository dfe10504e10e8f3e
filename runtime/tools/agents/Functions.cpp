#include "runtime/tools/agents/Functions.h"

#include "runtime/model/MetadataOwner.h"
#include "runtime/threads/Exit.h"

namespace jaot::jvmti {
namespace {

void keepLoaded(Class* klass) {
  if (!klass->owner->isCollectable) return;
  static constinit Mutex lock{"classes that agents know"};
  [[clang::no_destroy]] static std::map<MetadataOwner*, OwnerHold> holds;
  std::lock_guard guard(lock);
  holds.try_emplace(klass->owner, klass->owner);
}

template <Status Answer> Status refuse() { return Answer; }

Table makeTable() {
  // What is left out needs no capability that jaot lacks, or one that also covers functions that it has.
  std::array<Status (*)(), sizeof(Table) / sizeof(void*)> entries{};
  entries.fill(refuse<JVMTI_ERROR_NOT_AVAILABLE>);
  auto table = std::bit_cast<Table>(entries);
  auto needCapability = [](auto&... functions) {
    auto* refusal = reinterpret_cast<void (*)()>(refuse<JVMTI_ERROR_MUST_POSSESS_CAPABILITY>);
    ((functions = reinterpret_cast<std::remove_reference_t<decltype(functions)>>(refusal)), ...);
  };
  needCapability(table.PopFrame, table.ForceEarlyReturnObject, table.ForceEarlyReturnInt, table.ForceEarlyReturnLong,
                 table.ForceEarlyReturnFloat, table.ForceEarlyReturnDouble, table.ForceEarlyReturnVoid,
                 table.GenerateEvents, table.SetHeapSamplingInterval);
  for (auto add : {addEnvironmentFunctions, addSystemFunctions, addRawMonitorFunctions, addThreadFunctions,
                   addFrameFunctions, addClassFunctions, addMemberFunctions, addHeapFunctions, addDebuggerFunctions})
    add(table);
  return table;
}

} // namespace

const Table& functionTable() {
  static const Table table = makeTable();
  return table;
}

jmethodID idOf(const Method* method) {
  if (method) keepLoaded(method->holder);
  return jni::toJni<jmethodID>(const_cast<Method*>(method));
}

jfieldID idOf(const Field* field) {
  keepLoaded(field->holder);
  return jni::toJni<jfieldID>(const_cast<Field*>(field));
}

Status statusOf(Result<> result) {
  if (result.ok()) return kOk;
  Status status = pendingExceptionIs("java/lang/OutOfMemoryError")           ? JVMTI_ERROR_OUT_OF_MEMORY
                  : pendingExceptionIs("java/lang/IllegalArgumentException") ? JVMTI_ERROR_ILLEGAL_ARGUMENT
                                                                             : JVMTI_ERROR_INTERNAL;
  takePendingException();
  return status;
}

Status detail::enterVm(FunctionRef<Status()> work) {
  if (threads::hasVmEnded) return JVMTI_ERROR_WRONG_PHASE;
  if (!Thread::attached) return JVMTI_ERROR_UNATTACHED_THREAD;
  Status status = kOk;
  Thread& thread = Thread::current();
  thread.unblocked([&] {
    processor::StandardFloatingMode mode;
    Object* pending = takePendingException();
    status = work();
    thread.pendingException = pending;
  });
  return status;
}

} // namespace jaot::jvmti
