// The run-time constant pool of one version of a class.
#pragma once

#include "frontend/classfile/ClassFile.h"
#include "runtime/memory/Metadata.h"
#include "runtime/model/PoolEntry.h"

namespace jaot {

struct Class;
struct ResolutionFailure;

/// Seven in ten constants are only parts of others. They are never resolved, and have no PoolEntry.
constexpr bool hasPoolEntry(ConstantTag tag) {
  return tag != ConstantTag::Invalid && tag != ConstantTag::Utf8 && tag != ConstantTag::NameAndType;
}

/// A redefinition gives a class a new one, while the methods that it leaves alone, and the frames of the others, go on
/// with theirs. So an operand must be looked up in its method's, and not in its class's.
///
/// The pool's offsets follow this in memory. After them lies each PoolEntry, with its constant's tag and payload.
struct RuntimePool {
  /// Its base is kMetadataBase.
  ConstantPool pool;
  /// Those of the class file, which has the bootstrap methods among them.
  Attributes attributes;
  MetaPtr<Class> holder;
  MetaPtr<ResolutionFailure> failures;
  /// Whether this version of the class lacks what only the verifier and tools read: see linking/Abridging.h.
  bool isAbridged = false;

  /// Gives the lasting place, in the metadata space, of a constant that has no PoolEntry.
  using PartPlacer = FunctionRef<const uint8_t*(unsigned index)>;
  static RuntimePool* make(const ConstantPool& source, Arena& arena, PartPlacer placeOf);
  static size_t sizeFor(const ConstantPool& source);

  PoolEntry& entry(unsigned index) {
    ASSERT(hasPoolEntry(pool.tag(index)));
    // The interpreter saves two loads by not going through `pool`.
    return reinterpret_cast<PoolEntry*>(kMetadataBase + offsets()[index])[-1];
  }

private:
  uint32_t* offsets() { return reinterpret_cast<uint32_t*>(this + 1); }
};

} // namespace jaot
