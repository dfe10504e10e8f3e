// What java.lang.Runtime and RMI ask of the collector and the machine.
#include "runtime/base/Options.h"
#include "runtime/heap/Heap.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/os/Processors.h"

namespace jaot {
namespace {

void gc(Object* /*runtime*/) {
  if (vmOptions.ignoresExplicitGc) return;
  if (vmOptions.marksForExplicitGc)
    heap::collectConcurrently("System.gc()");
  else
    heap::collect();
}

int64_t freeMemory(Object* /*runtime*/) {
  size_t used = heap::usedBytes();
  return static_cast<int64_t>(heap::committedBytes() - used);
}

int64_t totalMemory(Object* /*runtime*/) { return static_cast<int64_t>(heap::committedBytes()); }

int64_t maxMemory(Object* /*runtime*/) { return static_cast<int64_t>(heap::maxBytes()); }

int32_t availableProcessors(Object* /*runtime*/) { return static_cast<int32_t>(processorCount()); }

constexpr Builtin kBuiltins[] = {builtin<gc>("gc"), builtin<freeMemory>("freeMemory"),
                                 builtin<totalMemory>("totalMemory"), builtin<maxMemory>("maxMemory"),
                                 builtin<availableProcessors>("availableProcessors")};
const BuiltinClass registration{"java/lang/Runtime", kBuiltins};

constexpr Builtin kRmiBuiltins[] = {builtin<heap::millisecondsSinceFullCollection>("maxObjectInspectionAge")};
const BuiltinClass rmiRegistration{"sun/rmi/transport/GC", kRmiBuiltins};

} // namespace
} // namespace jaot
