// A call between Java and C, for which the class library has chosen every register and stack slot.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace jaot {

/// As in the library's VMStorage.
struct Storage {
  enum class Type : int8_t { Integer, Vector, X87, Stack, Placeholder };
  Type type;
  /// A register's number, or an offset into the stack.
  int32_t index;

  bool isTarget() const { return type == Type::Placeholder && index == 0; }
  /// rax, in which a variadic function is told how many vector registers hold arguments.
  bool isVectorCount() const { return type == Type::Integer && index == 0; }
  /// The bytes that a result in it takes in a return buffer.
  size_t bufferedBytes() const { return type == Type::Integer ? 8 : 16; }
};

/// Whether a C call with the arguments in this order would put each in its register, those two kinds apart.
bool areInConventionalOrder(std::span<const Storage> arguments);

struct ForeignFrame {
  uint64_t integers[10], vectors[8];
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
