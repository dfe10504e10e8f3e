#include "runtime/library/jdk/EventClasses.h"

#include "frontend/bytecode/Instruction.h"
#include "frontend/support/ByteReader.h"
#include "frontend/support/ByteWriter.h"
#include "frontend/support/Text.h"
#include "runtime/base/ReleaseTraits.h"

#include <algorithm>

namespace jaot::jdk {
namespace {

constexpr size_t kPoolCountAt = 8, kBeforeAttributes = 6;

/// Its methods are final only so that programs cannot override them in source.
std::vector<uint8_t> withoutFinalMethods(const ClassFile& file, Bytes bytes) {
  std::vector<uint8_t> copy(bytes.begin(), bytes.end());
  for (const MethodInfo& method : file.methods)
    copy[method.attributes.table - kBeforeAttributes + 1 - bytes.data()] &= ~kAccFinal;
  return copy;
}

/// Gives the table's members, without its count.
Bytes readMembers(ByteReader& reader) {
  unsigned count = reader.u2();
  const uint8_t* start = reader.position();
  for (; count; --count) {
    reader.skip(kBeforeAttributes);
    for (unsigned attributes = reader.u2(); attributes; --attributes) reader.u2(), reader.skip(reader.u4());
  }
  return {start, reader.position()};
}

class Additions {
public:
  explicit Additions(const ClassFile& file)
      : poolCount(file.poolOffsets.size()), fieldCount(file.fields.size()), methodCount(file.methods.size()),
        file_(file) {}

  void addField(uint16_t access, std::string_view name, std::string_view descriptor) {
    auto isSame = [&](const MemberInfo& field) { return field.name == name && field.descriptor == descriptor; };
    if (std::ranges::any_of(file_.fields, isSame)) return;
    fields.u2(access | kAccPrivate | kAccSynthetic).u2(utf8(name)).u2(utf8(descriptor)).u2(0);
    ++fieldCount;
  }

  /// It does nothing, or gives false.
  void addMethod(std::string_view name, std::string_view descriptor) {
    auto isSame = [&](const MethodInfo& method) { return method.name == name && method.descriptor == descriptor; };
    if (std::ranges::any_of(file_.methods, isSame)) return;
    auto byteOf = [](Opcode opcode) { return static_cast<uint8_t>(opcode); };
    std::vector bytecode = descriptor == "()V" ? std::vector{byteOf(Opcode::return_)}
                                               : std::vector{byteOf(Opcode::iconst_0), byteOf(Opcode::ireturn)};
    ByteWriter code;
    constexpr uint16_t kMaxStack = 1, kMaxLocals = 1;
    code.u2(kMaxStack).u2(kMaxLocals).u4(bytecode.size()).add(bytecode).u2(0).u2(0);
    methods.u2(kAccPublic | kAccSynthetic).u2(utf8(name)).u2(utf8(descriptor));
    methods.u2(1).u2(utf8("Code")).u4(code.bytes.size()).add(code.bytes);
    ++methodCount;
  }

  ByteWriter pool, fields, methods;
  size_t poolCount, fieldCount, methodCount;

private:
  size_t utf8(std::string_view text) {
    pool.u1(static_cast<uint8_t>(ConstantTag::Utf8)).u2(text.size()).add(bytesOf(text));
    return poolCount++;
  }

  const ClassFile& file_;
};

} // namespace

std::vector<uint8_t> completeEventClass(const ClassFile& file, Bytes bytes) {
  if (file.name() == "jdk/jfr/Event") return withoutFinalMethods(file, bytes);
  if (file.access & kAccAbstract) return {};
  Additions added(file);
  // java.base cannot name the recorder's classes.
  bool isOfBase = file.pool().text(file.superClass) == "jdk/internal/event/Event";
  added.addField(kAccStatic, traits().eventField, isOfBase ? "Ljava/lang/Object;" : traits().eventFieldType);
  for (std::string_view name : {"startTime", "duration"}) added.addField(kAccTransient, name, "J");
  for (std::string_view name : {"begin", "end", "commit"}) added.addMethod(name, "()V");
  for (std::string_view name : {"isEnabled", "shouldCommit"}) added.addMethod(name, "()Z");
  if (added.pool.bytes.empty() || std::max({added.poolCount, added.fieldCount, added.methodCount}) > UINT16_MAX)
    return {};

  const uint8_t* body = file.body();
  Bytes header(body, sizeof(uint16_t) * (4 + file.interfaces.size()));
  ByteReader reader({std::to_address(header.end()), std::to_address(bytes.end())});
  ByteWriter out;
  out.add(bytes.first(kPoolCountAt)).u2(added.poolCount).add({&bytes[kPoolCountAt + 2], body}).add(added.pool.bytes);
  out.add(header).u2(added.fieldCount).add(readMembers(reader)).add(added.fields.bytes);
  out.u2(added.methodCount).add(readMembers(reader)).add(added.methods.bytes);
  return std::move(out.add({reader.position(), reader.remaining()}).bytes);
}

} // namespace jaot::jdk
