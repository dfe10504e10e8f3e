// The run-time constant pool of one version of a class.
#pragma once

#include "frontend/classfile/ClassFile.h"
#include "runtime/memory/Metadata.h"

namespace jaot {

struct Class;
struct PoolEntry;
struct ResolutionFailure;

/// A redefinition gives a class a new one, while the methods that it leaves alone, and the frames of the others, go on
/// with theirs. So an operand must be looked up in its method's, and not in its class's.
struct RuntimePool {
  ConstantPool pool;
  /// Those of the class file, which has the bootstrap methods among them.
  Attributes attributes;
  MetaPtr<Class> holder;
  MetaPtr<ResolutionFailure> failures;

  /// They are parallel to `pool`, and follow this in memory.
  PoolEntry* entries() { return reinterpret_cast<PoolEntry*>(this + 1); }
  static RuntimePool* withEntries(PoolEntry* entries) { return reinterpret_cast<RuntimePool*>(entries) - 1; }
};

} // namespace jaot
