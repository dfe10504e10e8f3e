// One agent's view of the VM: what it may do, and what it wants to be told.
#pragma once

#include "runtime/base/Mutex.h"
#include "runtime/model/Class.h"

#include <jvmti.h>
#include <map>
#include <set>
#include <unordered_map>

namespace jaot::jvmti {

/// The bits of jvmtiCapabilities, in its order.
namespace can {
constexpr uint64_t bit(unsigned number) { return uint64_t{1} << number; }
constexpr uint64_t kTag = bit(0), kWatchModification = bit(1), kWatchAccess = bit(2), kGetBytecodes = bit(3),
                   kGetSynthetic = bit(4), kGetOwnedMonitors = bit(5), kGetContendedMonitor = bit(6),
                   kGetMonitorUsage = bit(7), kRedefine = bit(9), kSignal = bit(10), kGetSourceFile = bit(11),
                   kGetLines = bit(12), kGetDebugExtension = bit(13), kAccessLocals = bit(14),
                   kKeepMethodOrder = bit(15), kStep = bit(16), kSeeExceptions = bit(17), kSeeFramePops = bit(18),
                   kBreak = bit(19), kSuspend = bit(20), kRedefineAny = bit(21), kTimeOwnThread = bit(22),
                   kTimeThreads = bit(23), kSeeEntries = bit(24), kSeeExits = bit(25), kHookAllClasses = bit(26),
                   kSeeMonitors = bit(28), kSeeCollections = bit(31), kSeeFrees = bit(32), kGetMonitorDepths = bit(34),
                   kGetConstantPool = bit(35), kPrefixNatives = bit(36), kRetransform = bit(37),
                   kRetransformAny = bit(38), kSeeVirtualThreads = bit(44);
/// No agent has this one. It stands for any that jaot lacks.
constexpr uint64_t kNever = bit(63);
} // namespace can

/// JVMTI gained these after JDK 17, whose jvmti.h this is compiled against.
constexpr auto kVirtualThreadStart = static_cast<jvmtiEvent>(87), kVirtualThreadEnd = static_cast<jvmtiEvent>(88);
struct Callbacks : jvmtiEventCallbacks {
  jvmtiEventThreadStart VirtualThreadStart;
  jvmtiEventThreadEnd VirtualThreadEnd;
};

constexpr uint64_t bitOf(jvmtiEvent event) { return uint64_t{1} << (event - JVMTI_MIN_EVENT_TYPE_VAL); }

/// What an environment keeps for one java.lang.Thread.
struct ThreadSettings {
  uint64_t events = 0;
  const void* storage = nullptr;
  /// The frames whose end is awaited, by their count from the oldest.
  std::map<size_t, const Method*> framePops;
};

using Location = std::pair<Method*, jlocation>;

/// Guards the containers of every environment.
inline constinit Mutex environmentLock{"tool environments"};

/// Environments are never freed, and a disposed one is only emptied, so the list can be read without the lock.
struct Environment : jvmtiEnv {
  std::atomic<Environment*> next = nullptr;
  std::atomic<bool> isDisposed = false;
  std::atomic<uint64_t> capabilities = 0;
  /// The events that are enabled for all threads, and for any.
  std::atomic<uint64_t> globalEvents = 0, anyEvents = 0;
  Callbacks callbacks{};
  const void* storage = nullptr;
  /// By the threads' identifiers.
  std::unordered_map<int64_t, ThreadSettings> threads;
  std::set<Location> breakpoints;
  std::set<const Field*> accessWatches, modificationWatches;
  std::unordered_map<Object*, jlong> tags;
  std::vector<std::string> nativePrefixes;

  bool has(uint64_t wanted) const { return (capabilities & wanted) == wanted; }
  /// For the current thread.
  bool wants(jvmtiEvent event);
};

inline constinit std::atomic<jvmtiPhase> phase = JVMTI_PHASE_LIVE;
inline constinit std::atomic<Environment*> firstEnvironment = nullptr;

/// In the order of their creation.
template <class Visit> void forEachEnvironment(const Visit& visit) {
  for (Environment* each = firstEnvironment; each; each = each->next)
    if (!each->isDisposed) visit(*each);
}

/// The events that any environment has enabled for any thread.
inline constinit std::atomic<uint64_t> enabledEvents = 0;
/// After a change of what is enabled: has the VM report that.
void updateEvents();

} // namespace jaot::jvmti
