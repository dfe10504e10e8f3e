#include "runtime/library/jni/References.h"

#include "runtime/base/Mutex.h"
#include "runtime/heap/CollectorHooks.h"
#include "runtime/heap/YoungSlots.h"
#include "runtime/library/jni/Functions.h"
#include "runtime/threads/ThreadHooks.h"

#include <algorithm>
#include <forward_list>

namespace jaot::jni {
namespace {

enum Tag : uintptr_t { kArgument, kLocal, kGlobal, kWeak };
constexpr unsigned kTagBits = 2;
constexpr uintptr_t kTagMask = (1 << kTagBits) - 1;

uintptr_t bitsOf(jobject reference) { return reinterpret_cast<uintptr_t>(reference); }
Tag tagOf(jobject reference) { return static_cast<Tag>(bitsOf(reference) & kTagMask); }
Object** cellOf(jobject reference) { return reinterpret_cast<Object**>(bitsOf(reference) & ~kTagMask); }
Object*& localOf(jobject reference) { return Thread::current().jni->locals[bitsOf(reference) >> kTagBits]; }

/// False for a reference that was deleted or whose frame has ended, unless another has taken its place.
bool isLive(jobject reference) {
  if (tagOf(reference) == kGlobal) return *cellOf(reference);
  return tagOf(reference) != kLocal ||
         (bitsOf(reference) >> kTagBits < Thread::current().jni->locals.size() && localOf(reference));
}

void checkLive(jobject reference) {
  if (!isLive(reference)) fatalError("Bad global or local ref passed to JNI");
}

class CellPool {
public:
  jobject add(Object* object, Tag tag) {
    ASSERT(threads::isRunning());
    if (!object) return nullptr;
    std::lock_guard lock(mutex_);
    if (free_.empty()) free_.push_back(&cells_.emplace_front());
    Object** cell = free_.back();
    free_.pop_back();
    *cell = object;
    young_.note(*cell);
    return reinterpret_cast<jobject>(reinterpret_cast<uintptr_t>(cell) | tag);
  }
  void remove(jobject reference) {
    std::lock_guard lock(mutex_);
    *cellOf(reference) = nullptr;
    free_.push_back(cellOf(reference));
  }
  size_t count() {
    std::lock_guard lock(mutex_);
    return std::ranges::count_if(cells_, [](const Object* cell) { return cell != nullptr; });
  }

  void scan(RootSet::Visitor visit) {
    if (young_.scan(visit)) return;
    for (Object*& cell : cells_)
      if (cell) cell = visit(cell);
  }
  void forgetOld() { young_.forgetOld(); }

private:
  Mutex mutex_{"JNI global references"};
  std::forward_list<Object*> cells_;
  std::vector<Object**> free_;
  heap::YoungSlots<Object*> young_;
};

[[clang::no_destroy]] CellPool globals, weaks;

void scanStrong(RootSet::Visitor visit) {
  globals.scan(visit);
  threads::forEach([&](Thread& thread) {
    if (!thread.jni) return;
    for (Object*& local : thread.jni->locals)
      if (local) local = visit(local);
  });
}

/// Native code holds the elements of these.
void scanCriticalArrays(RootSet::Visitor visit) {
  threads::forEach([&](Thread& thread) {
    if (thread.jni) std::ranges::for_each(thread.jni->criticalArrays, visit);
  });
}

const ThreadHook freeState{ThreadEvent::Detaching, [](Thread& thread) { delete std::exchange(thread.jni, nullptr); }};

RootSet criticalRoots{RootSet::Strength::Pinning, scanCriticalArrays};
RootSet strongRoots{RootSet::Strength::Strong, scanStrong};
RootSet weakRoots{RootSet::Strength::Weak, [](RootSet::Visitor visit) { weaks.scan(visit); }};
const heap::CollectorHook forgetOldCells{heap::CollectorEvent::Finished, [] {
                                           globals.forgetOld();
                                           weaks.forgetOld();
                                         }};

} // namespace

JniState& makeState(Thread& thread) {
  thread.jni = new JniState();
  thread.jni->functions = &functionTable();
  thread.jni->thread = &thread;
  thread.jni->pushFrame();
  return *thread.jni;
}

Object* resolve(jobject reference) {
  ASSERT(threads::isRunning());
  if (vmOptions.checksJni) [[unlikely]]
    checkLive(reference);
  switch (tagOf(reference)) {
  case kArgument: return reinterpret_cast<Object*>(reference);
  case kLocal: return localOf(reference);
  default: return *cellOf(reference);
  }
}

jobjectRefType kindOf(jobject reference) {
  constexpr jobjectRefType kKinds[] = {JNILocalRefType, JNILocalRefType, JNIGlobalRefType, JNIWeakGlobalRefType};
  return reference ? kKinds[tagOf(reference)] : JNIInvalidRefType;
}

jobject newLocal(Object* object) {
  ASSERT(threads::isRunning());
  if (!object) return nullptr;
  JniState& state = *Thread::current().jni;
  size_t index = state.locals.size();
  // A slot of an outer frame is not reused, since popping this frame would not free it.
  if (!state.freeLocals.empty() && state.freeLocals.top() >= state.frameStarts.back()) {
    index = state.freeLocals.top();
    state.freeLocals.pop();
    state.locals[index] = object;
  } else {
    state.locals.push_back(object);
  }
  return reinterpret_cast<jobject>(index << kTagBits | kLocal);
}

std::pair<size_t, size_t> countGlobalAndWeak() { return {globals.count(), weaks.count()}; }

jobject newGlobal(Object* object) { return globals.add(object, kGlobal); }
jobject newWeak(Object* object) { return weaks.add(object, kWeak); }

void deleteLocal(jobject reference) {
  ASSERT(threads::isRunning());
  JniState& state = *Thread::current().jni;
  if (vmOptions.checksJni) checkLive(reference);
  if (tagOf(reference) != kLocal || !isLive(reference)) return;
  localOf(reference) = nullptr;
  state.freeLocals.push(bitsOf(reference) >> kTagBits);
}

void deleteGlobal(jobject reference) {
  ASSERT(threads::isRunning());
  if (vmOptions.checksJni) checkLive(reference);
  if (tagOf(reference) == kGlobal) globals.remove(reference);
  if (tagOf(reference) == kWeak) weaks.remove(reference);
}

void* enterCritical(Array* array) {
  ASSERT(threads::isRunning());
  Thread::current().jni->criticalArrays.push_back(array);
  return array->data<char>();
}

void leaveCritical(Array* array) {
  ASSERT(threads::isRunning());
  std::vector<Array*>& arrays = Thread::current().jni->criticalArrays;
  if (auto newest = std::find(arrays.rbegin(), arrays.rend(), array); newest != arrays.rend())
    arrays.erase(newest.base() - 1);
}

Result<> NativeFrame::run(FunctionRef<void()> work) {
  state_.thread->blocking(work);
  if (state_.thread->pendingException.bits) return Thrown{};
  return {};
}

} // namespace jaot::jni
