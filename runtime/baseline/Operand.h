// Where the baseline compiler finds a value, in terms that suit any processor.
#pragma once

#include "runtime/model/Object.h"

namespace jaot::baseline {

/// One of the general registers that hold operands, floating-point ones too. No call keeps them. A 32-bit value in one
/// has zeros above it.
enum class Register : uint8_t {};
/// The dup2_x2 of four slots needs them all.
constexpr unsigned kRegisterCount = 6;

struct Address {
  enum class Base : uint8_t { Frame, Thread, Absolute, Pointer, Reference, Element };

  Base base = Base::Frame;
  Register holder{}, index{};
  uint8_t shift = 0;
  int32_t offset = 0;

  static Address inFrame(int32_t offset) { return {.offset = offset}; }
  static Address inThread(size_t offset) { return at(Base::Thread, {}, offset); }
  static Address ofMetadata(const void* metadata) {
    return at(Base::Absolute, {}, reinterpret_cast<uintptr_t>(metadata));
  }
  static Address from(Register pointer, size_t offset) { return at(Base::Pointer, pointer, offset); }
  static Address inObject(Register reference, size_t offset) { return at(Base::Reference, reference, offset); }
  static Address ofElement(Register array, Register index, BasicType type) {
    return {Base::Element, array, index, static_cast<uint8_t>(sizeShift(type)), kArrayDataOffset};
  }

  bool operator==(const Address&) const = default;

private:
  static Address at(Base base, Register holder, size_t offset) {
    return {.base = base, .holder = holder, .offset = static_cast<int32_t>(offset)};
  }
};

struct Operand {
  /// None is the lower slot of a long or double.
  enum class Kind : uint8_t { None, Constant, InRegister, InMemory };

  Kind kind = Kind::None;
  /// 64 bits, and not 32.
  bool isWide = false;
  bool isNonNull = false;
  Register where{};
  Address address;
  int64_t value = 0;

  static Operand constant(int32_t value) { return {.kind = Kind::Constant, .value = value}; }
  static Operand wideConstant(int64_t value) { return {.kind = Kind::Constant, .isWide = true, .value = value}; }
  static Operand metadata(const void* metadata) {
    return constant(static_cast<int32_t>(reinterpret_cast<uintptr_t>(metadata)));
  }
  static Operand in(Register where, bool isWide = false) {
    return {.kind = Kind::InRegister, .isWide = isWide, .where = where};
  }
  /// The address is no element's.
  static Operand at(Address address, bool isWide = false) {
    return {.kind = Kind::InMemory, .isWide = isWide, .address = address};
  }

  bool isConstant() const { return kind == Kind::Constant; }
  bool isInRegister() const { return kind == Kind::InRegister; }
  bool isAt(Address place) const { return kind == Kind::InMemory && address == place; }
  Operand nonNull() const {
    Operand copy = *this;
    copy.isNonNull = true;
    return copy;
  }
};

constexpr bool isWide(BasicType type) { return slotCount(type) == 2; }
constexpr bool isFloating(BasicType type) { return type == BasicType::Float || type == BasicType::Double; }

struct Argument {
  Operand operand;
  bool isFloating = false;

  Argument(Operand operand, bool isFloating = false) : operand(operand), isFloating(isFloating) {}
};

} // namespace jaot::baseline
