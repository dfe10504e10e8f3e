// A call between Java and C, for which the class library has chosen every register and stack slot.
#pragma once

// It also defines StorageType, which has at least Integer, Vector, Stack and Placeholder, numbered as in the library.
#include <ForeignFrameImpl.h>

#include <cstddef>
#include <cstdint>
#include <span>

namespace jaot {
namespace processor {

/// One more than the highest number of a register that holds an argument or a result.
extern const unsigned kForeignIntegerRegisters, kForeignVectorRegisters;
/// The integer register that tells a variadic function how many vector registers hold arguments, or -1.
extern const int32_t kVectorCountRegister;

} // namespace processor

/// The place of an argument or a result, as in the library's VMStorage.
struct Storage {
  using Type = processor::StorageType;
  Type type;
  /// A register's number, or an offset into the stack.
  int32_t index;

  bool isTarget() const { return type == Type::Placeholder && index == 0; }
  bool isVectorCount() const { return type == Type::Integer && index == processor::kVectorCountRegister; }
  /// The bytes that a result in it takes in a return buffer.
  size_t bufferedBytes() const { return type == Type::Integer ? 8 : 16; }
};

/// Whether a C call with the arguments in this order would put each in its register. The target and the
/// vector count are ignored.
bool areInConventionalOrder(std::span<const Storage> arguments);

struct ForeignFrame {
  uint64_t integers[processor::kForeignIntegerRegisters], vectors[processor::kForeignVectorRegisters];
  /// The library names these by placeholders.
  uint64_t target, returnBuffer, capturedState;
  char* stack;
  /// A multiple of 16.
  uint64_t stackBytes;

  /// For any storage but the stack.
  static size_t offsetOf(Storage storage) {
    size_t first = storage.type == Storage::Type::Integer       ? offsetof(ForeignFrame, integers)
                   : storage.type == Storage::Type::Placeholder ? offsetof(ForeignFrame, target)
                                                                : offsetof(ForeignFrame, vectors);
    return first + storage.index * sizeof(uint64_t);
  }
  uint64_t& at(Storage storage) {
    bool isOnStack = storage.type == Storage::Type::Stack;
    return *reinterpret_cast<uint64_t*>(isOnStack ? stack + storage.index
                                                  : reinterpret_cast<char*>(this) + offsetOf(storage));
  }
};

/// Calls the frame's target with its registers and stack, and leaves the result registers in it.
void callForeign(ForeignFrame* frame);

/// What a thunk calls, with the caller's arguments in the frame. It leaves the result registers there.
struct ThunkTarget {
  void (*run)(ThunkTarget* self, ForeignFrame* frame);
};

/// A thunk is a C function. What it needs lies one page after it, so its own page is never written again.
struct ThunkData {
  ThunkTarget* target;
  void (*entry)();
};
void writeThunk(void* code, size_t distanceToData);
ThunkData thunkDataFor(ThunkTarget* target);

} // namespace jaot
