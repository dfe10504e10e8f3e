// Assembles class files for the tests, well-formed or not.
#pragma once

#include "frontend/bytecode/Instruction.h"

#include <doctest/doctest.h>
#include <ostream>

namespace jaot::test {

using ByteList = std::vector<uint8_t>;

/// One byte of code.
struct CodeByte {
  CodeByte(Opcode opcode) : value(static_cast<uint8_t>(opcode)) {}
  CodeByte(int number) : value(number) {}
  uint8_t value;
};

inline ByteList operator+(ByteList a, const ByteList& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

inline ByteList u2(unsigned value) { return {static_cast<uint8_t>(value >> 8), static_cast<uint8_t>(value)}; }
inline ByteList u4(unsigned value) { return u2(value >> 16) + u2(value); }

struct TestMethod {
  std::string name = "m", descriptor = "()V";
  uint16_t access = kAccStatic;
  /// Empty for no Code attribute.
  std::vector<CodeByte> code;
  uint16_t maxStack = 4, maxLocals = 4;
  std::vector<ExceptionHandler> handlers;
  /// Attributes of the code.
  std::vector<ByteList> attributes;
};

/// Builds the class T. Its pool stays small, so every index fits in one byte.
class ClassBuilder {
public:
  explicit ClassBuilder(uint16_t version = 61) : major(version) {}

  int constant(ConstantTag tag, const ByteList& payload) {
    pool_.push_back(ByteList{static_cast<uint8_t>(tag)} + payload);
    return pool_.size();
  }
  int utf8(std::string_view text) {
    return constant(ConstantTag::Utf8, u2(text.size()) + ByteList(text.begin(), text.end()));
  }
  int type(std::string_view name) { return constant(ConstantTag::Class, u2(utf8(name))); }
  int member(std::string_view holder, std::string_view name, std::string_view descriptor) {
    int nameAndType = constant(ConstantTag::NameAndType, u2(utf8(name)) + u2(utf8(descriptor)));
    return constant(descriptor[0] == '(' ? ConstantTag::Methodref : ConstantTag::Fieldref,
                    u2(type(holder)) + u2(nameAndType));
  }
  ByteList attribute(std::string_view name, const ByteList& contents) {
    return u2(utf8(name)) + u4(contents.size()) + contents;
  }

  ClassBuilder& field(uint16_t flags, std::string_view name, std::string_view descriptor,
                      const std::vector<ByteList>& own = {}) {
    fields_.push_back(u2(flags) + u2(utf8(name)) + u2(utf8(descriptor)) + counted(own));
    return *this;
  }

  ClassBuilder& method(const TestMethod& method) {
    ByteList body = u2(method.maxStack) + u2(method.maxLocals) + u4(method.code.size());
    for (CodeByte byte : method.code) body.push_back(byte.value);
    body = body + u2(method.handlers.size());
    for (auto [start, end, handler, catchType] : method.handlers)
      body = body + u2(start) + u2(end) + u2(handler) + u2(catchType);
    std::vector<ByteList> own;
    if (!method.code.empty()) own.push_back(attribute("Code", body + counted(method.attributes)));
    methods_.push_back(u2(method.access) + u2(utf8(method.name)) + u2(utf8(method.descriptor)) + counted(own));
    return *this;
  }

  ByteList bytes() {
    ByteList rest = u2(access) + u2(type("T")) + u2(type(superclass)) + u2(0) + counted(fields_) + counted(methods_) +
                    counted(attributes);
    return u4(0xcafebabe) + u2(minor) + u2(major) + counted(pool_, 1) + rest;
  }

  /// The result lasts as long as this builder.
  const ClassFile& parse() {
    bytes_ = bytes();
    Checked<ClassFile> parsed = parseClassFile(bytes_, {});
    REQUIRE_MESSAGE(parsed.ok(), parsed.error().message);
    return file_ = parsed.take();
  }

  uint16_t major, minor = 0, access = kAccPublic | kAccSuper;
  std::string superclass = "java/lang/Object";
  std::vector<ByteList> attributes;

private:
  static ByteList counted(const std::vector<ByteList>& items, unsigned extra = 0) {
    ByteList all = u2(items.size() + extra);
    for (const ByteList& item : items) all = all + item;
    return all;
  }

  std::vector<ByteList> pool_, fields_, methods_;
  ByteList bytes_;
  ClassFile file_;
};

} // namespace jaot::test
