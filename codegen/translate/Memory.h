// Loads and stores: of fields, array elements, object headers and metadata.
#pragma once

#include "codegen/translate/Emitter.h"

namespace jaot::codegen {

/// A Java value in memory. Loads widen small integers to int, and stores narrow them.
struct Location {
  Value* address;
  BasicType type;
  llvm::AtomicOrdering ordering = llvm::AtomicOrdering::NotAtomic;
  /// Null if it may overlap anything.
  llvm::MDNode* aliasTag = nullptr;
  bool isAligned = true;

  llvm::Align alignment() const { return llvm::Align(isAligned ? 1 << sizeShift(type) : 1); }
};

llvm::Type* memoryType(Emitter& emitter, BasicType type);
Value* toMemory(Emitter& emitter, Value* value, BasicType type);
Value* fromMemory(Emitter& emitter, Value* value, BasicType type);
/// An int cut to the range of a smaller type, as a store and a load would leave it.
Value* narrow(Emitter& emitter, Value* value, BasicType type);

Value* load(Emitter& emitter, const Location& location);
void store(Emitter& emitter, const Location& location, Value* value);

/// From here on, objects must be known not to be null.
Value* addressIn(Emitter& emitter, Value* object, size_t offset);
Location classWord(Emitter& emitter, Value* object);
Location lengthWord(Emitter& emitter, Value* array);
Value* classOf(Emitter& emitter, Value* object);
Value* lengthOf(Emitter& emitter, Value* array);

/// For a static field the object is ignored. Loads fold where the field of a constant cannot change.
Value* loadField(Emitter& emitter, Value* object, const Field* field);
void storeField(Emitter& emitter, Value* object, const Field* field, Value* value);

/// Checks that the array is not null and has this index.
void requireElement(Emitter& emitter, Value* array, Value* index);
/// Byte stands for boolean too. The index is not negative.
Location element(Emitter& emitter, Value* array, Value* index, BasicType type);
llvm::MDNode* elementTag(Emitter& emitter, BasicType type);
Value* loadElement(Emitter& emitter, Value* array, Value* index, BasicType type);

/// Reads what never changes once a class is loaded. MetaPtrs are Int.
Value* loadMetadata(Emitter& emitter, Value* base, size_t offset, BasicType type = BasicType::Int);
/// Reads what another thread may be about to publish.
Value* loadPublished(Emitter& emitter, Value* base, size_t offset, BasicType type = BasicType::Int);
/// The address to call a method at.
Value* loadEntry(Emitter& emitter, Value* method);
/// The Class that a java.lang.Class stands for.
Value* reflectedClass(Emitter& emitter, Value* mirror);

} // namespace jaot::codegen
