// One walk over the format serves both directions. Each step of its Coder moves some bytes, between the class file and
// a stream, and gives their value.
#include "driver/packing/ClassStreams.h"

#include "frontend/bytecode/Instruction.h"
#include "frontend/support/ByteReader.h"
#include "frontend/support/Text.h"

#include <algorithm>
#include <cstring>

namespace jaot {
namespace {

enum Stream : uint8_t { Rest, Tags, Text, Indices, Members, Bytecode, Offsets, Lines, Locals, Names, Frames, Count };
static_assert(Count == kClassStreamCount);

constexpr std::string_view kMagic = "\xca\xfe\xba\xbe";
/// A first byte below kNear is a distance. Above, it holds a value's upper half, unless it is kEscape.
constexpr unsigned kNear = 128, kEscape = 255;

Bytes take(ByteReader& in, size_t count) { return in.skip(count) ? Bytes(in.position() - count, count) : Bytes(); }

class Splitter {
public:
  explicit Splitter(Bytes contents) : in_(contents) {}

  bool hasMore() const { return in_.remaining(); }
  Bytes copy(Stream stream, size_t count) {
    Bytes bytes = take(in_, count);
    streams[stream] += textOf(bytes);
    return bytes;
  }
  unsigned near(Stream stream, Stream lowBytes, unsigned expected) {
    unsigned value = in_.u2(), distance = (value - expected) & UINT16_MAX;
    unsigned first = distance < kNear ? distance : std::min(kNear + (value >> 8), kEscape);
    streams[stream] += static_cast<char>(first);
    if (first == kEscape) streams[lowBytes] += static_cast<char>(value >> 8);
    if (first >= kNear) streams[lowBytes] += static_cast<char>(value);
    return value;
  }
  /// In its stream, text ends with a zero byte, which modified UTF-8 never has.
  std::string_view text() {
    Bytes bytes = copy(Text, in_.u2());
    streams[Text] += '\0';
    return textOf(bytes);
  }
  template <class Body> void withLength(const Body& body) {
    in_.u4();
    body();
  }
  void copyUpToClass() {
    uint32_t count = std::min(textOf({in_.position(), in_.remaining()}).find(kMagic), in_.remaining());
    for (int shift : {24, 16, 8, 0}) streams[Rest] += static_cast<char>(count >> shift);
    copy(Rest, count);
  }

  std::array<std::string, Count> streams;

private:
  ByteReader in_;
};

class Joiner {
public:
  Joiner(const std::array<Bytes, Count>& streams, std::span<uint8_t> contents)
      : in_(streams.begin(), streams.end()), room_(contents) {}

  bool hasMore() const { return !room_.empty() && isSound_; }
  bool isDone() const { return room_.empty() && isSound_; }
  Bytes copy(Stream stream, size_t count) {
    Bytes bytes = take(in_[stream], count);
    isSound_ &= bytes.size() == count && count <= room_.size();
    if (!isSound_) return {};
    std::ranges::copy(bytes, std::exchange(room_, room_.subspan(count)).begin());
    return bytes;
  }
  unsigned near(Stream stream, Stream lowBytes, unsigned expected) {
    unsigned first = in_[stream].u1();
    if (first < kNear) return put((expected + first) & UINT16_MAX);
    return put(first == kEscape ? in_[lowBytes].u2() : (first - kNear) << 8 | in_[lowBytes].u1());
  }
  std::string_view text() {
    Bytes bytes = copy(Text, put(strnlen(reinterpret_cast<const char*>(in_[Text].position()), in_[Text].remaining())));
    in_[Text].skip(1);
    return textOf(bytes);
  }
  template <class Body> void withLength(const Body& body) {
    std::span<uint8_t> start = room_;
    put(0), put(0), body();
    size_t length = start.size() - room_.size() - sizeof(uint32_t);
    std::span<uint8_t> rest = std::exchange(room_, start);
    put(length >> 16), put(length & UINT16_MAX);
    room_ = rest;
  }
  void copyUpToClass() {
    copy(Rest, in_[Rest].u4());
    isSound_ &= !in_[Rest].truncated();
  }

private:
  unsigned put(unsigned value) {
    isSound_ &= room_.size() >= 2;
    if (!isSound_) return 0;
    room_[0] = value >> 8, room_[1] = value;
    room_ = room_.subspan(2);
    return value;
  }

  std::vector<ByteReader> in_;
  std::span<uint8_t> room_;
  bool isSound_ = true;
};

template <class Coder> class ClassWalk {
public:
  explicit ClassWalk(Coder& coder) : coder_(coder) {}

  void walkAll() {
    while (coder_.copyUpToClass(), coder_.hasMore()) walkClass();
  }

private:
  struct Entry {
    ConstantTag tag = ConstantTag::Invalid;
    std::string_view text;
  };

  uint32_t number(Stream stream, size_t width) {
    uint32_t value = 0;
    for (uint8_t byte : coder_.copy(stream, width)) value = value << 8 | byte;
    return value;
  }
  template <class Body> void repeat(Stream counts, const Body& body) {
    for (unsigned count = number(counts, 2); count > 0 && coder_.hasMore(); --count) body();
  }
  /// javac adds each name to the pool where it first needs it, so the likely index is the next unused one.
  unsigned name(Stream stream) {
    unsigned index = coder_.near(stream, stream, newestName_ + 1);
    newestName_ = std::max(newestName_, index);
    return index;
  }

  void walkClass() {
    coder_.copy(Rest, 8);
    walkPool();
    newestName_ = newestOperand_ = line_ = 0;
    coder_.copy(Members, 6);
    repeat(Members, [&] { coder_.copy(Members, 2); });
    for (int kind = 0; kind < 2; ++kind)
      repeat(Members, [&] { coder_.copy(Members, 2), name(Names), name(Names), walkAttributes(/*isInCode=*/false); });
    walkAttributes(/*isInCode=*/false);
  }

  void walkPool() {
    using enum ConstantTag;
    pool_.assign(number(Members, 2), {});
    for (unsigned index = 1; index < pool_.size() && coder_.hasMore(); ++index) {
      ConstantTag tag = pool_[index].tag = static_cast<ConstantTag>(number(Tags, 1));
      size_t size = payloadSizeOf(tag);
      if (tag == Utf8) {
        pool_[index].text = coder_.text();
      } else if (tag >= Integer && tag <= Double) {
        coder_.copy(Rest, size);
        index += tag >= Long;
      } else {
        coder_.copy(Tags, size % 2);
        for (; size >= 2; size -= 2) coder_.near(Tags, Indices, index);
      }
    }
  }

  void walkAttributes(bool isInCode) {
    repeat(Members, [&] {
      unsigned index = name(Members);
      std::string_view kind = index < pool_.size() ? pool_[index].text : "";
      if (kind == "Code" && !isInCode)
        coder_.withLength([&] { walkCode(); });
      else if (kind == "LineNumberTable")
        coder_.withLength([&] { walkLines(); });
      else if (kind == "LocalVariableTable" || kind == "LocalVariableTypeTable")
        coder_.withLength([&] { walkLocals(); });
      else
        walkOpaque(kind == "StackMapTable" ? Frames : Rest);
    });
  }

  void walkOpaque(Stream stream) { coder_.copy(stream, number(stream, 4)); }

  void walkCode() {
    coder_.copy(Members, 4);
    codeLength_ = number(Offsets, 4);
    for (size_t left = codeLength_; left > 0 && coder_.hasMore();) left -= walkInstruction(left);
    repeat(Members, [&] { coder_.copy(Rest, 8); });
    walkAttributes(/*isInCode=*/true);
  }

  /// Gives the instruction's length. From an instruction of variable length on, the code is copied as it is.
  size_t walkInstruction(size_t left) {
    using enum OperandFormat;
    unsigned opcode = number(Bytecode, 1);
    OperandFormat format = opcode < kOpcodeCount ? OpcodeInfo::kTable[opcode].format : Wide;
    size_t length = fixedLength(format), done = 1;
    if (length == 0 || length > left) {
      length = left;
    } else if (format == PoolByte) {
      newestOperand_ = std::max(newestOperand_, number(Bytecode, done++));
    } else if (format == Pool || format == InvokeInterface || format == InvokeDynamic) {
      newestOperand_ = std::max(newestOperand_, coder_.near(Bytecode, Bytecode, likelyOperand()));
      done += 2;
    }
    if (length > done) coder_.copy(Bytecode, length - done);
    return length;
  }

  /// The first entry that code has not used yet, and that is not just a part of the one before.
  unsigned likelyOperand() const {
    using enum ConstantTag;
    unsigned index = newestOperand_ + 1;
    for (; index < pool_.size(); ++index) {
      ConstantTag tag = pool_[index].tag, before = pool_[index - 1].tag;
      bool isOfMember = tag == Class && before >= Fieldref && before <= InterfaceMethodref;
      if (tag > Utf8 && tag != NameAndType && !isOfMember) break;
    }
    return index;
  }

  void walkLines() {
    // Distances are unsigned, and a line may come a little before the previous one. An estimate.
    constexpr unsigned kStepBack = 16;
    unsigned bci = 0;
    repeat(Offsets, [&] {
      bci = coder_.near(Offsets, Offsets, bci);
      line_ = coder_.near(Lines, Lines, line_ - kStepBack);
    });
  }

  void walkLocals() {
    repeat(Locals, [&] {
      unsigned start = number(Locals, 2);
      coder_.near(Locals, Locals, codeLength_ - start);
      name(Names), name(Names);
      coder_.copy(Locals, 2);
    });
  }

  Coder& coder_;
  std::vector<Entry> pool_;
  unsigned newestName_ = 0, newestOperand_ = 0, line_ = 0, codeLength_ = 0;
};

} // namespace

std::array<std::string, kClassStreamCount> splitClasses(Bytes contents) {
  Splitter splitter(contents);
  ClassWalk{splitter}.walkAll();
  return std::move(splitter.streams);
}

bool joinClasses(const std::array<Bytes, kClassStreamCount>& streams, std::span<uint8_t> contents) {
  Joiner joiner(streams, contents);
  ClassWalk{joiner}.walkAll();
  return joiner.isDone();
}

} // namespace jaot
