#include "runtime/heap/Shape.h"

namespace jaot {

Slot loadValue(Object* object, size_t offset, BasicType type) {
  switch (type) {
  case BasicType::Boolean: return Slot::of(object->get<uint8_t>(offset));
  case BasicType::Byte: return Slot::of(object->get<int8_t>(offset));
  case BasicType::Char: return Slot::of(object->get<uint16_t>(offset));
  case BasicType::Short: return Slot::of(object->get<int16_t>(offset));
  case BasicType::Long:
  case BasicType::Double: return Slot::of(object->get<uint64_t>(offset));
  default: return Slot::of(object->get<uint32_t>(offset));
  }
}

void storeValue(Object* object, size_t offset, BasicType type, Slot value) {
  switch (type) {
  case BasicType::Boolean: return object->set<uint8_t>(offset, value.bits & 1);
  case BasicType::Byte: return object->set(offset, value.as<uint8_t>());
  case BasicType::Char:
  case BasicType::Short: return object->set(offset, value.as<uint16_t>());
  case BasicType::Int:
  case BasicType::Float: return object->set(offset, value.as<uint32_t>());
  case BasicType::Long:
  case BasicType::Double: return object->set(offset, value.bits);
  default: return object->set(offset, value.as<Object*>());
  }
}

void heap::copyReferences(Ref* to, const Ref* from, size_t count) {
  if (!count) return;
  // memmove may copy by bytes, and another thread would then see half a reference. Vectors move whole ones.
  using Group [[gnu::vector_size(16), gnu::aligned(alignof(Ref))]] = uint32_t;
  constexpr size_t kGroup = sizeof(Group) / sizeof(Ref);
  auto copyGroup = [&](size_t i) {
    *reinterpret_cast<volatile Group*>(to + i) = *reinterpret_cast<const volatile Group*>(from + i);
  };
  auto copyOne = [&](size_t i) { *static_cast<volatile uint32_t*>(&to[i].bits) = from[i].bits; };
  if (addressOf(to) - addressOf(from) >= count * sizeof(Ref)) {
    size_t i = 0;
    for (; i + kGroup <= count; i += kGroup) copyGroup(i);
    for (; i < count; ++i) copyOne(i);
  } else {
    size_t i = count;
    for (; i >= kGroup; i -= kGroup) copyGroup(i - kGroup);
    for (; i > 0; --i) copyOne(i - 1);
  }
  uint8_t *first = cardOf(addressOf(to)), *last = cardOf(addressOf(to + count - 1));
  *first = *last = kDirtyCard;
  if (last - first > 1) std::fill(first, last, kDirtyCard);
}

} // namespace jaot
