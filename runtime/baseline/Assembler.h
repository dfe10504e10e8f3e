// The baseline compiler's macro-assembler, which each processor implements. An operation changes no Register but its
// target, unless it is a call.
#pragma once

#include "runtime/baseline/Operand.h"
#include "runtime/code/Entrypoints.h"

#include <memory>

namespace jaot::baseline {

enum class Label : uint32_t {};

/// The first six are in the order of the JVM's conditional branches. Each is beside its opposite.
enum class Condition : uint8_t {
  Equal,
  NotEqual,
  Less,
  GreaterOrEqual,
  Greater,
  LessOrEqual,
  UnsignedGreaterOrEqual,
  UnsignedLess,
};
constexpr Condition opposite(Condition condition) { return Condition{static_cast<uint8_t>(uint8_t(condition) ^ 1)}; }

/// In the order of the JVM's instructions, and with their meaning.
enum class Operation : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  UnsignedShiftRight,
  And,
  Or,
  Xor,
};

enum class Fence : uint8_t { Acquire, Release, Full };

class Assembler {
public:
  /// If it `isListed` it makes text, and its code cannot be placed.
  explicit Assembler(bool isListed);
  ~Assembler();

  Label newLabel();
  void bind(Label label);
  uint32_t offset() const;
  uint32_t offsetOf(Label label) const;

  void move(Register target, const Operand& value);
  void loadAddress(Register target, Address address);
  /// A smaller integer is widened as its type says.
  void load(Register target, Address address, BasicType type);
  void store(Address address, const Operand& value, BasicType type);
  /// Writes all 64 bits, with zeros above a 32-bit value.
  void storeSlot(Address address, const Operand& value);
  void markCard(Address address);
  void fence(Fence fence);
  /// These work on 32 bits, and are not atomic.
  void addTo(Address address, int32_t amount);
  void countSaturating(Address address);
  void subtractAndBranchIfNegative(Address address, int32_t amount, Label label);

  /// A divisor is not zero.
  void operate(Operation operation, bool isWide, Register target, const Operand& right);
  /// Adds, subtracts, multiplies or divides floats, or doubles if the operands are wide.
  void operateOnFloats(Operation operation, Register target, const Operand& left, const Operand& right);
  void convert(Register target, const Operand& value, BasicType from, BasicType to);
  /// Gives -1, 0 or 1; or `unordered`, for a NaN.
  void compare(Register target, const Operand& left, const Operand& right, BasicType type, int unordered);

  void jump(Label label);
  /// Compares integers of the left operand's width.
  void branch(Condition condition, const Operand& left, const Operand& right, Label label);
  /// Takes an index that is in range.
  void jumpThrough(Register index, std::span<const Label> table);

  void enterFrame(uint32_t bytes);
  void branchIfBelowStackLimit(Label label);
  /// Stores each of the function's arguments. Nothing but `enterFrame` may come before it.
  void receiveArguments(std::span<const BasicType> types, FunctionRef<Address(size_t)> placeOf);
  /// Moves slots from the pointer that is the function's one argument, and leaves zeros there. The same holds for it.
  void receiveSlots(Address first, unsigned count);
  /// Returns a floating-point result in both kinds of register, so that a caller may take it as a Slot's bits.
  void leaveFrame(const Operand& result, BasicType type);
  /// The room at the bottom of a frame that so many arguments may need.
  static uint32_t outgoingBytes(unsigned arguments);

  /// Each call ends with the instruction that makes it.
  void call(Entrypoint entrypoint, std::span<const Argument> arguments);
  void callMethod(const Operand& method, std::span<const Argument> arguments);
  void takeResult(Register target, BasicType type);
  /// Calls a leaf with up to three 32-bit arguments, and keeps every Register. Only the next operation may use the
  /// result.
  Operand callKeepingRegisters(Entrypoint leaf, std::initializer_list<Operand> arguments);

  /// Ends the code, and gives its size. It fails if some instruction could not be encoded.
  Checked<uint32_t> finish();
  void copyTo(char* writable, uintptr_t address) const;
  /// The offsets of the operands of its calls of entrypoints and of constant methods.
  std::span<const uint32_t> callOperands() const;
  /// The text since the last call, a line for each instruction or label.
  std::string takeListing();

private:
  struct Emitter;
  std::unique_ptr<Emitter> emitter_;
};

} // namespace jaot::baseline
