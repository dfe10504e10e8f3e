// The unit of unloading: a class loader, a hidden class that its loader does not keep, or compiled code that names the
// classes of other owners. See Unloading.h.
#pragma once

#include "runtime/model/Root.h"

namespace jaot {

struct CompiledCode;

struct MetadataOwner {
  /// The ClassLoader, or the hidden class's mirror. Null for the boot loader and for code.
  Root object;
  Arena arena;
  /// The library's own loaders, and all that is in a snapshot, are not collectable.
  bool isCollectable = false;
  /// See Placeholder.h.
  bool isPlaceholder = false;
  bool isReached = false;
  /// A frame will return through its code. That keeps its memory, but nothing that it refers to.
  bool hasExitedFrame = false;
  /// Null unless this is the owner of one piece of code, and that has been linked.
  MetaPtr<CompiledCode> code;
  /// The count of its OwnerHolds, and the head of its list of Roots that a full collection has yet to trace.
  uint32_t holds = 0, deferredRoots = 0;
  /// What its classes count against -XX:MaxMetaspaceSize.
  uint32_t chargedBytes = 0;
  /// The owners that it keeps alive.
  MetaVector<MetaPtr<MetadataOwner>> dependencies;

  /// Null for metadata that is never unloaded.
  static MetadataOwner* of(const void* metadata) { return static_cast<MetadataOwner*>(Arena::ownerOf(metadata)); }

  /// An owner lies in its own arena.
  template <class T = MetadataOwner> static T* make() {
    // This form also zeroes its padding, which a snapshot would otherwise take from the stack.
    auto arena = Arena();
    auto* owner = arena.make<T>();
    owner->arena = arena;
    return owner;
  }
};

/// Tells whether some metadata belongs to an owner that is being unloaded.
using DeathTest = FunctionRef<bool(const void*)>;

/// Keeps an owner from being unloaded while the VM needs it and no object or frame may reach it.
class OwnerHold {
public:
  explicit OwnerHold(MetadataOwner* owner) : owner_(owner) { __atomic_add_fetch(&owner_->holds, 1, __ATOMIC_RELAXED); }
  ~OwnerHold() { __atomic_sub_fetch(&owner_->holds, 1, __ATOMIC_RELAXED); }
  OwnerHold(const OwnerHold&) = delete;
  OwnerHold& operator=(const OwnerHold&) = delete;

  MetadataOwner* get() const { return owner_; }

private:
  MetadataOwner* owner_;
};

} // namespace jaot
