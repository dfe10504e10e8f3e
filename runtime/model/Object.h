// Java objects as they lie in the heap.
//
// An `Object*` or a `Ref` in a C++ local needs no handle: stacks are scanned conservatively, and what they
// point to stays in place. Anywhere else (a container, a static, metadata) it must be a registered root.
#pragma once

#include "frontend/classfile/Descriptor.h"
#include "runtime/memory/Metadata.h"

#include <bit>

namespace jaot {

struct Class;
struct Object;

/// A compressed reference.
struct Ref {
  uint32_t bits = 0;

  Ref() = default;
  Ref(const Object* object) : bits(static_cast<uint32_t>(reinterpret_cast<uintptr_t>(object) >> referenceShift)) {}
  Object* get() const { return reinterpret_cast<Object*>(uintptr_t{bits} << referenceShift); }
  /// For a slot that another thread may be storing to.
  Object* load() const { return std::bit_cast<Ref>(__atomic_load_n(&bits, __ATOMIC_ACQUIRE)).get(); }
};

/// The write barrier: every store of a reference into the heap is followed by this, with the slot's address and
/// no safepoint between. The two stores need no order: cards are read only after a stop of the world, which orders
/// both.
inline void markCard(const void* slot) {
  auto* card = reinterpret_cast<uint8_t*>(cardTableBase + (reinterpret_cast<uintptr_t>(slot) >> kCardShift));
  __atomic_store_n(card, kDirtyCard, __ATOMIC_RELAXED);
}

/// The bits of an object's status word, which is 0 in a new object. While the world runs it changes only by atomic
/// read-modify-writes that acquire and release, and is read with acquire loads.
namespace status {
constexpr uint32_t kHashed = 1, kHashStored = 2, kPinned = 4;
constexpr uint32_t kHeapMask = kHashed | kHashStored | kPinned;
/// With kInflated the top bits index a monitor. Without it they are the owner's `lockId`, or 0 when unlocked,
/// and the recursion bits count the entries after the first.
constexpr uint32_t kInflated = 8;
constexpr unsigned kRecursionShift = 4, kOwnerShift = 10;
} // namespace status

/// The allocator ends with a release fence, so a thread that loads a reference, even in a race, sees the header and the
/// zeroed fields through it. Readers need no fence: their loads depend on the address.
struct Object {
  MetaPtr<Class> klass;
  uint32_t status;

  template <class T> T* at(size_t offset) { return reinterpret_cast<T*>(reinterpret_cast<char*>(this) + offset); }

  /// Reads a field. T is a primitive type, or a pointer to Object or to a type derived from it.
  template <class T> T get(size_t offset) {
    if constexpr (std::is_pointer_v<T>)
      return static_cast<T>(at<Ref>(offset)->get());
    else
      return *at<T>(offset);
  }
  template <class T> void set(size_t offset, T value) {
    if constexpr (std::is_convertible_v<T, Object*>) {
      *at<Ref>(offset) = Ref(value);
      markCard(at<Ref>(offset));
    } else {
      *at<T>(offset) = value;
    }
  }
};

/// Elements start here whatever their size, so that vector loads and Unsafe see them aligned.
constexpr size_t kArrayDataOffset = 16;

struct Array : Object {
  int32_t length;

  template <class T> T* data() { return at<T>(kArrayDataOffset); }
  template <class T> std::span<T> elements() { return {data<T>(), static_cast<size_t>(length)}; }
  template <class T = Object> T* objectAt(size_t index) { return get<T*>(kArrayDataOffset + index * sizeof(Ref)); }
  void setObjectAt(size_t index, Object* value) { set(kArrayDataOffset + index * sizeof(Ref), value); }
};

/// A java.lang.Class. Its declared fields follow these; then, from java.lang.Class's `instanceSize`, come the
/// static fields of the class that it stands for, references first.
struct Mirror : Object {
  MetaPtr<Class> reflected;
  uint32_t size;
  uint32_t staticReferenceCount;
};

/// log2 of the bytes that a field or element takes.
constexpr unsigned sizeShift(BasicType type) {
  switch (type) {
  case BasicType::Boolean:
  case BasicType::Byte: return 0;
  case BasicType::Char:
  case BasicType::Short: return 1;
  case BasicType::Long:
  case BasicType::Double: return 3;
  default: return 2;
  }
}

/// A local variable, an operand, an argument or a result. References are compressed, smaller integers are
/// widened to int, and only the low half of a 32-bit value counts. Where a long or double takes two slots,
/// the second holds all of it.
struct Slot {
  uint64_t bits = 0;

  template <class T> static Slot of(T value) {
    if constexpr (std::is_convertible_v<T, const Object*>)
      return {Ref(value).bits};
    else if constexpr (std::is_same_v<T, float>)
      return {std::bit_cast<uint32_t>(value)};
    else if constexpr (sizeof(T) == 8)
      return {std::bit_cast<uint64_t>(value)};
    else
      return {static_cast<uint32_t>(value)};
  }
  template <class T> T as() const {
    if constexpr (std::is_pointer_v<T>)
      return static_cast<T>(std::bit_cast<Ref>(static_cast<uint32_t>(bits)).get());
    else if constexpr (std::is_same_v<T, float>)
      return std::bit_cast<float>(static_cast<uint32_t>(bits));
    else if constexpr (std::is_same_v<T, double>)
      return std::bit_cast<double>(bits);
    else if constexpr (std::is_same_v<T, bool>)
      return static_cast<uint32_t>(bits) != 0;
    else
      return static_cast<T>(bits);
  }
};

template <class T> constexpr unsigned kSlotCount = std::is_arithmetic_v<T> && sizeof(T) == 8 ? 2 : 1;

/// Reads and writes a field or element whose type is known only at run time.
Slot loadValue(Object* object, size_t offset, BasicType type);
void storeValue(Object* object, size_t offset, BasicType type, Slot value);

} // namespace jaot
