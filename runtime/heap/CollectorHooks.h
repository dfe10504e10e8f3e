// How the rest of the VM takes part in a collection. The collector knows its clients only through this header.
//
//   RootSet (model/Root.h)  references that C++ keeps outside the heap
//   StackSet                stacks other than those that threads are running on
//   CollectorHook           work before and after a collection
//   OwnerTracer             metadata that lives only while something reaches its owner
//
// Make each a global, which registers itself. All are called with the world stopped, unless they say otherwise.
#pragma once

#include "runtime/base/Hook.h"
#include "runtime/frames/StackRoots.h"
#include "runtime/model/Class.h"

#include <memory>

namespace jaot::heap {

/// Stacks that are scanned conservatively, like those of threads. One that will not change for a while can be settled:
/// the objects that it points to are listed in an array, which then keeps them alive in its place.
class StackSet {
public:
  using Visitor = FunctionRef<void(const StoppedStack&)>;
  /// Returns the array for the stacks that its first argument gives, or null if there is no room. They must point to no
  /// young object. It leaves `arrayClass` to the caller, who can load Object[].
  using Settler = FunctionRef<Array*(FunctionRef<void(Visitor)> stacks, Class* arrayClass)>;
  /// `settle` is called at the end of each collection, before it is counted. After a full one no object is young.
  explicit StackSet(void (*scan)(bool withSettled, Visitor), void (*settle)(bool isFull, Settler) = nullptr);

  void (*scan)(bool withSettled, Visitor);
  void (*settle)(bool isFull, Settler);
  StackSet* next;
  static inline constinit StackSet* first = nullptr;
};

/// Lets the objects of a settled stack move again, when it is about to change or has died. Never a safepoint.
void unsettle(Array* objects);

/// Visits the stack of every thread, and those of every StackSet. The world is stopped.
void forEachStack(bool withSettled, StackSet::Visitor visit);

enum class CollectorEvent : uint8_t {
  /// A collection or a freeze is about to start, and has read no root yet.
  Starting,
  /// A collection or a compaction has become the `latestCollection`.
  Counted,
  /// A collection has ended, and every root is up to date.
  Finished,
  /// A pause has left java.lang.ref.References on the pending list. The world is running again, and the hook may run
  /// Java code.
  ReferencesPending,
};

using CollectorHook = Hook<CollectorEvent>;

/// Finds the MetadataOwners that one full collection, or one cycle of marking, reaches. The Roots in an owner's arena
/// are traced only then.
class OwnerTracer {
public:
  /// Makes the tracer of each, or gives null if that cannot unload anything. There is one factory.
  struct Factory {
    explicit Factory(std::unique_ptr<OwnerTracer> (*make)(bool isConcurrent));
  };
  static std::unique_ptr<OwnerTracer> make(bool isConcurrent);

  virtual ~OwnerTracer() = default;

  /// Catches up with the program, which has run since, and forgets the deferred Roots. False if a later pause would be
  /// a better one to end in.
  virtual bool resume() = 0;

  /// True if this Root is not to be traced now. `nextRoot` gives it if its owner is ever reached.
  virtual bool defer(Ref* root) = 0;
  /// Called for each live object, on any of the collector's threads, and also while the program runs.
  void noteLive(Object* object) {
    if (object->klass->leadsToOwner) reachOwnersOf(object);
  }
  /// A deferred Root that is now to be traced, or null.
  virtual Ref* nextRoot() = 0;

  /// Before tracing: whether an owner of code is already known to be dead.
  virtual bool isSpent(const MetadataOwner* codeOwner) const = 0;
  /// Once tracing has ended: whether this metadata is about to be freed.
  virtual bool isDead(const void* metadata) const = 0;
  /// Once the heap is swept: frees the owners that were not reached.
  virtual void unloadUnreached() = 0;

private:
  virtual void reachOwnersOf(Object* object) = 0;
};

} // namespace jaot::heap
