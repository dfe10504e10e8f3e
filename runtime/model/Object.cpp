#include "runtime/model/Object.h"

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

} // namespace jaot
