// What the collector needs to know of an object: its size, its references and where it has moved to.
#pragma once

#include "runtime/heap/Heap.h"
#include "runtime/model/Class.h"

#include <algorithm>
#include <vector>

namespace jaot::heap {

/// The least alignment of an object, and the size of its header.
constexpr size_t kWordSize = 8;
constexpr size_t kCacheLine = 64, kCardSize = size_t{1} << kCardShift;

/// How far `amount` is above `limit`, or 0.
constexpr size_t excessOf(size_t amount, size_t limit) { return amount - std::min(amount, limit); }

inline uintptr_t addressOf(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }
inline Object* objectAt(uintptr_t address) { return reinterpret_cast<Object*>(address); }
inline uint8_t* cardOf(uintptr_t address) {
  return reinterpret_cast<uint8_t*>(cardTableBase + (address >> kCardShift));
}

inline size_t arraySize(const Class* arrayClass, int32_t length) {
  return alignUp(kArrayDataOffset + (static_cast<size_t>(length) << arrayClass->elementShift), objectAlignment());
}

/// The size without a stored hash.
inline size_t baseSize(const Object* object, const Class* klass) {
  if (klass->isArray()) return arraySize(klass, static_cast<const Array*>(object)->length);
  if (klass->kind == ClassKind::Mirror) [[unlikely]]
    return alignUp<size_t>(static_cast<const Mirror*>(object)->size, objectAlignment());
  return klass->instanceSize;
}
inline size_t baseSize(const Object* object) { return baseSize(object, object->klass); }

/// A hashed object that moves takes its identity hash along: in its padding if it has enough, or else after its end.
inline size_t hashOffset(const Object* object, const Class* klass) {
  if (klass->isArray()) return kArrayDataOffset - sizeof(int32_t);
  return klass->kind == ClassKind::Mirror ? baseSize(object, klass) : alignUp(klass->fieldsEnd, sizeof(int32_t));
}
inline int32_t& storedHash(Object* object) { return *object->at<int32_t>(hashOffset(object, object->klass)); }

inline size_t sizeWithHash(const Object* object, const Class* klass) {
  return std::max(baseSize(object, klass), alignUp(hashOffset(object, klass) + sizeof(int32_t), objectAlignment()));
}

inline size_t sizeOf(const Object* object) {
  if (object->status & status::kHashStored) [[unlikely]]
    return sizeWithHash(object, object->klass);
  return baseSize(object);
}

/// `header` is as it was read, for another thread may forward the object meanwhile.
inline size_t sizeAfterMove(const Object* object, Object header) {
  if (header.status & status::kHashed) [[unlikely]]
    return sizeWithHash(object, header.klass);
  return baseSize(object, header.klass);
}

inline bool storesHashOnMove(Object header) {
  return (header.status & (status::kHashed | status::kHashStored)) == status::kHashed;
}

/// Completes the copy of an object for which `storesHashOnMove` holds.
inline void storeHash(Object* copy, const Class* klass, int32_t hash) {
  size_t offset = hashOffset(copy, klass);
  if (offset == baseSize(copy, klass)) *copy->at<int64_t>(offset) = 0;
  *copy->at<int32_t>(offset) = hash;
  copy->status |= status::kHashStored;
}

/// The hash of an object that has not moved since it was first hashed.
int32_t hashInPlace(const Object* object);
/// Whether that is looked up in a table by address, and not computed.
bool areHashesNumbered();

/// A moved object's class word is this, and its status word is the new reference.
constexpr uint32_t kForwarded = 1;
inline bool isForwarded(const Object* object) { return std::bit_cast<uint32_t>(object->klass) == kForwarded; }
inline Object* forwardee(const Object* object) { return std::bit_cast<Ref>(object->status).get(); }
inline Object forwardingTo(Object* copy) { return {std::bit_cast<MetaPtr<Class>>(kForwarded), Ref(copy).bits}; }

/// Copies an object to `size` bytes (its `sizeAfterMove`) at `destination`.
[[gnu::always_inline]] inline Object* copyObject(Object* object, Object header, uintptr_t destination, size_t size) {
  // Short objects are copied in line. The bound is an estimate of where a call of memcpy starts to pay.
  constexpr size_t kStep = 16, kLongestInline = 128;
  Object* copy = objectAt(destination);
  bool storesHash = storesHashOnMove(header);
  size_t length = storesHash ? baseSize(object, header.klass) : size;
  if (length - kStep <= kLongestInline - kStep) [[likely]] {
#pragma clang loop unroll(disable) vectorize(disable)
    for (size_t offset = 0; offset < length - kStep; offset += kStep) {
      std::memcpy(copy->at<char>(offset), object->at<char>(offset), kStep);
      asm(""); // Keeps the loop from becoming a call.
    }
    std::memcpy(copy->at<char>(length - kStep), object->at<char>(length - kStep), kStep);
  } else {
    std::memcpy(copy, object, length);
  }
  if (storesHash) [[unlikely]]
    storeHash(copy, header.klass, hashInPlace(object));
  return copy;
}

/// The `referent` field of a java.lang.ref.Reference.
Ref* referentSlot(Object* reference);

inline std::span<Ref> staticReferences(Object* mirror) {
  return {mirror->at<Ref>(mirror->klass->instanceSize), static_cast<Mirror*>(mirror)->staticReferenceCount};
}

/// Visits an object's reference slots that lie in [low, high), a Reference's referent included.
template <class Visit> [[gnu::always_inline]] inline void forEachSlotWithin(Object* object, uintptr_t low,
                                                                            uintptr_t high, const Visit& visit) {
  auto visitRun = [&](Ref* first, size_t count) {
    Ref* end = std::min(first + count, reinterpret_cast<Ref*>(high));
    for (Ref* slot = std::max(first, reinterpret_cast<Ref*>(low)); slot < end; ++slot) visit(slot);
  };
  const Class* klass = object->klass;
  if (klass->kind == ClassKind::ObjectArray)
    return visitRun(object->at<Ref>(kArrayDataOffset), static_cast<Array*>(object)->length);
  for (ReferenceRun run : klass->references) visitRun(object->at<Ref>(run.offset), run.count);
  if (klass->kind == ClassKind::Reference) visitRun(referentSlot(object), 1);
  if (klass->kind == ClassKind::Mirror) visitRun(staticReferences(object).data(), staticReferences(object).size());
}

template <class Visit> void forEachSlot(Object* object, const Visit& visit) {
  forEachSlotWithin(object, 0, kHeapEnd, visit);
}

/// Visits the start of each card in [low, high) that has one of the bits of `mask`.
template <class Visit> void forEachCard(uintptr_t low, uintptr_t high, uint8_t mask, const Visit& visit) {
  constexpr size_t kGroupSize = sizeof(uint64_t) * kCardSize;
  const uint64_t groupMask = mask * 0x0101'0101'0101'0101U;
  for (uintptr_t group = low & ~(kGroupSize - 1); group < high; group += kGroupSize) {
    if (!(*reinterpret_cast<uint64_t*>(cardOf(group)) & groupMask)) continue;
    for (uintptr_t card = group; card < std::min(group + kGroupSize, high); card += kCardSize)
      if (*cardOf(card) & mask) visit(card);
  }
}

/// Clean cards are not written, so that untouched pages of the table stay so.
inline void cleanCards(uintptr_t low, uintptr_t high) {
  forEachCard(low, high, UINT8_MAX, [](uintptr_t card) { *cardOf(card) = 0; });
}

/// A long array is traced in pieces, to keep the tracer's stack short. This puts all but the first aside for later.
inline std::span<Ref> firstPiece(std::span<Ref> slots, std::vector<std::span<Ref>>& later) {
  // An estimate, small enough for their prefetches to stay in cache.
  constexpr size_t kPiece = 256;
  if (slots.size() <= kPiece) return slots;
  later.push_back(slots.subspan(kPiece));
  return slots.first(kPiece);
}

} // namespace jaot::heap
