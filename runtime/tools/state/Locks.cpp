#include "runtime/tools/state/Locks.h"

#include "frontend/analysis/Monitors.h"
#include "frontend/classfile/Descriptor.h"
#include "runtime/heap/Roots.h"
#include "runtime/heap/Walk.h"
#include "runtime/java/Known.h"
#include "runtime/library/jni/Monitors.h"
#include "runtime/linking/Loading.h"
#include "runtime/model/PoolEntry.h"
#include "runtime/sync/FiberPool.h"
#include "runtime/sync/JavaThread.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

namespace jaot {
namespace {

constinit KnownClass synchronizer{"java/util/concurrent/locks/AbstractOwnableSynchronizer"};
constinit KnownField<Object*> parkBlocker{known::thread, "parkBlocker"},
    exclusiveOwner{synchronizer, "exclusiveOwnerThread"};

/// One monitor that a frame holds by its bytecode.
struct Entry {
  int32_t depth;
  /// The likely object, and a class that it has. Either may be null.
  Object* hint = nullptr;
  Class* klass = nullptr;
  Object* object = nullptr;
};

Entry entryOfMethod(const InspectedFrame& frame, int32_t depth) {
  Method* method = frame.method;
  if (method->isStatic()) return {depth, method->holder->mirror(), known::classClass};
  Object* receiver = frame.locals ? frame.locals[0].as<Object*>() : nullptr;
  return {depth, frame.lock ? frame.lock : receiver, method->holder};
}

/// The declared class of what the instruction pushes, if that is a parameter or a field. May be null.
Class* declaredClassOf(const Method* method, const Instruction& source) {
  std::string_view descriptor;
  if (source.opcode == Opcode::getfield) descriptor = method->pool().member(source.index).descriptor;
  if (source.generalOpcode() == Opcode::aload) {
    unsigned local = method->isStatic() ? 0 : 1;
    if (source.index < local) return method->holder;
    for (std::string_view parameter : parameterDescriptors(method->descriptor)) {
      if (local == source.index) descriptor = parameter;
      local += parameter == "J" || parameter == "D" ? 2 : 1;
    }
  }
  if (!descriptor.starts_with('L')) return nullptr;
  Class* klass = findLoadedClass(method->holder->loader, descriptor.substr(1, descriptor.size() - 2));
  return klass == known::object.get() ? nullptr : klass;
}

Entry entryOfBlock(const InspectedFrame& frame, int32_t depth, const MonitorEntry& block) {
  if (frame.locals && block.local) return {depth, frame.locals[*block.local].as<Object*>()};
  const Instruction& source = block.source;
  if (Class* klass = declaredClassOf(frame.method, source)) return {depth, nullptr, klass};
  if (!source.namesConstant()) return {depth};
  const PoolEntry& constant = frame.method->constants()->entry(source.index);
  if (!constant.target) return {depth};
  if (source.opcode == Opcode::getstatic) {
    const auto* field = constant.as<Field>();
    return {depth, field->holder->mirror()->get<Object*>(field->offset)};
  }
  bool isClass = source.generalOpcode() == Opcode::ldc && frame.method->pool().tag(source.index) == ConstantTag::Class;
  return {depth, isClass ? constant.as<Class>()->mirror() : nullptr};
}

/// From the oldest frame, in the order of entering.
std::vector<Entry> entriesOf(const InspectedStack& stack) {
  std::vector<Entry> entries;
  for (auto depth = static_cast<int32_t>(stack.frames.size()); depth-- > 0;) {
    const InspectedFrame& frame = stack.frames[depth];
    if (frame.method->isSynchronized()) entries.push_back(entryOfMethod(frame, depth));
    if (frame.method->kind != MethodKind::Bytecode) continue;
    for (const MonitorEntry& block : monitorsHeldAt(frame.method->code(), frame.bci))
      entries.push_back(entryOfBlock(frame, depth, block));
  }
  return entries;
}

} // namespace

void prepareToInspectLocks() {
  prepareToInspectThreads();
  parkBlocker.field();
  exclusiveOwner.field();
}

Object* ownerOfMonitor(Object* object) {
  if (Thread* owner = threads::monitorOwner(object)) return owner->javaThread.get();
  uint32_t lockId = threads::ownershipOf(object).lockId;
  return lockId ? fibers::withLockId(lockId).pinned.virtualThread : nullptr;
}

Wait waitOf(Object* javaThread) {
  ThreadRecord* runner = runnerOf(javaThread);
  bool isCarrying = runner && !isVirtual(javaThread) && mountedOn(*runner);
  if (Object* monitor = runner && !isCarrying ? runner->activity.awaitedMonitor : nullptr) {
    Object* owner = ownerOfMonitor(monitor);
    return {monitor, owner == javaThread ? nullptr : owner, /*isMonitor=*/true};
  }
  ThreadStatus status = runner ? threads::statusOf(runner->javaThread.get()) : ThreadStatus::Parked;
  if (status != ThreadStatus::Parked && status != ThreadStatus::TimedParked) return {};
  Object* blocker = parkBlocker.get(javaThread);
  return {blocker, blocker && blocker->klass->isSubtypeOf(synchronizer) ? exclusiveOwner.get(blocker) : nullptr};
}

const std::vector<Object*>& MonitorFinder::lockedConstants() {
  if (lockedConstants_) return *lockedConstants_;
  std::vector<Object*>& locked = lockedConstants_.emplace();
  auto consider = [&](Object* object) {
    if (threads::ownershipOf(object).lockId) locked.push_back(object);
  };
  heap::forEachImageObject(consider);
  heap::roots::forEachConstantOfCode(consider);
  return locked;
}

std::vector<HeldMonitor> MonitorFinder::monitorsOf(Object* javaThread, const InspectedStack& stack) {
  if (stack.frames.empty()) return {};
  Wait wait = waitOf(javaThread);
  bool isInWait = wait.isMonitor && stack.frames[0].method->name.starts_with("wait") &&
                  stack.frames[0].method->holder == known::object.get();
  Object* released = isInWait ? wait.lock : nullptr;
  std::vector<Entry> entries = entriesOf(stack);
  // A synchronized method that is blocked at its start holds nothing yet.
  if (wait.isMonitor && !isInWait && stack.frames[0].bci == 0 && stack.frames[0].method->isSynchronized())
    entries.pop_back();

  std::unordered_map<Object*, uint32_t> taken;
  auto take = [&](Entry& entry, Object* object, bool mustBeNew) {
    if (entry.object || !heap::objectStartingAt(reinterpret_cast<uintptr_t>(object))) return;
    if ((entry.klass && !object->klass->isSubtypeOf(entry.klass)) || (mustBeNew && taken[object])) return;
    threads::Ownership ownership = threads::ownershipOf(object);
    bool isHeld = ownership.lockId == stack.frames[entry.depth].lockId && taken[object] < ownership.entries;
    if (isHeld || object == released) ++taken[entry.object = object];
  };
  for (Entry& entry : entries) take(entry, entry.hint, false);
  // Those that can tell their object by its class choose first.
  for (bool hasClass : {true, false})
    for (bool mustBeNew : {true, false})
      for (Entry& entry : entries) {
        if (hasClass != (entry.klass != nullptr)) continue;
        for (Object* object : stack.objects[stack.frames[entry.depth].group]) take(entry, object, mustBeNew);
      }
  for (Entry& entry : entries) {
    if (entry.object) continue;
    for (Object* object : lockedConstants()) take(entry, object, false);
    take(entry, released, /*mustBeNew=*/true);
  }

  std::vector<HeldMonitor> monitors;
  for (const Entry& entry : std::views::reverse(entries))
    if (entry.object) monitors.push_back({entry.object, entry.depth, entry.object == released});
  jni::forEachMonitorOf(stack.frames[0].lockId, [&](Object* object) { monitors.push_back({object, -1}); });
  return monitors;
}

std::unordered_multimap<Object*, Object*> findOwnedSynchronizers() {
  std::unordered_multimap<Object*, Object*> owned;
  heap::forEachObject([&](Object* object) {
    if (!object->klass->isSubtypeOf(synchronizer)) return;
    if (Object* owner = exclusiveOwner.get(object)) owned.emplace(owner, object);
  });
  return owned;
}

std::vector<std::vector<Object*>> findDeadlocks(bool withSynchronizers) {
  auto awaitedBy = [&](Object* javaThread) -> Object* {
    if (isVirtual(javaThread)) return nullptr;
    Wait wait = waitOf(javaThread);
    bool counts = wait.isMonitor ? threads::statusOf(javaThread) == ThreadStatus::Blocked : withSynchronizers;
    return counts && wait.owner != javaThread ? wait.owner : nullptr;
  };
  std::vector<std::vector<Object*>> cycles;
  std::unordered_set<Object*> seen;
  forEachJavaThread([&](Object* first, ThreadRecord&) {
    std::vector<Object*> path;
    Object* at = first;
    for (; at && seen.insert(at).second; at = awaitedBy(at)) path.push_back(at);
    if (auto start = std::ranges::find(path, at); start != path.end()) cycles.emplace_back(start, path.end());
  });
  return cycles;
}

} // namespace jaot
