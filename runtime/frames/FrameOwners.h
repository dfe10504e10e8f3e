// The MetadataOwners that a stack keeps alive.
#pragma once

#include "runtime/frames/StackRoots.h"
#include "runtime/model/MetadataOwner.h"

namespace jaot {

class FrameOwnerVisitor : public StackVisitor {
public:
  void visitMethod(const Method* method) final { visitOwner(method->holder->owner.get()); }
  // Code keeps its method alive, and those that it has inlined.
  void visitCode(const CompiledCode* code) final { visitOwner(MetadataOwner::of(code)); }
  void visitMetadata(uint32_t bits) final { visitOwner(MetadataOwner::of(reinterpret_cast<void*>(uintptr_t{bits}))); }

protected:
  ~FrameOwnerVisitor() = default;
  /// It may be null.
  virtual void visitOwner(MetadataOwner* owner) = 0;
};

} // namespace jaot
