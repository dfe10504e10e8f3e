// The state that the parts of the class-file parser share. The checks, their order and their messages follow
// HotSpot, which is in places stricter or more lenient than the specification.
#pragma once

#include "frontend/classfile/ClassFile.h"
#include "frontend/support/ByteReader.h"

#include <algorithm>
#include <tuple>

namespace jaot {

/// The class-file version of a Java release.
constexpr unsigned java(unsigned release) { return 44 + release; }

/// The first value that occurs twice, in sorted order.
template <class T> std::optional<T> findDuplicate(std::vector<T> values) {
  std::sort(values.begin(), values.end());
  auto duplicate = std::adjacent_find(values.begin(), values.end());
  return duplicate == values.end() ? std::nullopt : std::optional<T>(*duplicate);
}

class ClassParser {
public:
  ClassParser(Bytes bytes, const ParseOptions& options);
  Checked<ClassFile> parse();

private:
  using Text = std::string_view;

  struct Attribute {
    Text name;
    uint32_t length;
    const uint8_t* start;
  };

  /// Start, length, name index and slot.
  using LocalVariable = std::tuple<uint16_t, uint16_t, uint16_t, uint16_t>;

  // ClassParser.cpp
  Checked<> parseVersion();
  Checked<> parseHierarchy();
  Checked<uint16_t> checkClassFlags(uint16_t flags, uint16_t alsoKnown);
  Checked<> parseField();
  Checked<> parseMethod();
  bool areLegalFieldFlags(uint16_t flags) const;
  bool areLegalMethodFlags(uint16_t flags, Text name) const;
  template <class Member> Checked<> checkDistinct(const std::vector<Member>& members, Text what);

  // PoolParser.cpp
  Checked<> parsePool();
  Checked<> checkEntryOperands(unsigned index);
  Checked<> checkHandleOperand(unsigned index);
  Checked<> checkEntryText(unsigned index);

  // NameChecks.cpp
  enum class NameKind : uint8_t { Class, Field, Method };
  bool isLegalUtf8(Bytes text) const;
  bool isLegalName(Text name, NameKind kind) const;
  /// The length of the field descriptor that `text` starts with, or 0.
  Checked<size_t> measureFieldDescriptor(Text text);
  Checked<> checkClassName(Text name);
  Checked<> checkFieldName(Text name);
  Checked<> checkMethodName(Text name);
  Checked<> checkFieldDescriptor(Text name, Text descriptor);
  Checked<> checkMethodDescriptor(Text name, Text descriptor);
  Error illegalDescriptor(Text what, Text name, Text descriptor) const;

  // AttributeParser.cpp
  /// `parseOne` may read any part of an attribute. `badName` and `place` go into messages.
  Checked<Attributes> parseAttributes(Text badName, Text place, FunctionRef<bool(Text)> isUnique,
                                      FunctionRef<Checked<>(const Attribute&)> parseOne);
  bool isSharedUnique(Text name) const;
  Checked<> parseMarker(const Attribute& attribute, Text owner);
  Checked<> parseSignature();
  Checked<> parseFieldAttributes(MemberInfo& field);
  Checked<> parseConstantValue(const MemberInfo& field);
  Checked<> parseMethodAttributes(MethodInfo& method);
  Checked<> parseCode(MethodInfo& method, const Attribute& attribute);
  Checked<> parseLineNumbers(const Code& code, const Attribute& attribute);
  Checked<> parseLocalVariables(const Code& code, const Attribute& attribute, std::vector<LocalVariable>& variables);
  Checked<> checkLocalVariables(std::vector<LocalVariable>& variables, const std::vector<LocalVariable>& generic);
  Checked<> parseClassAttributes();
  Checked<> parseClassAttribute(const Attribute& attribute);
  Checked<> parseClassList(const Attribute& attribute, Text what);
  Checked<> parseInnerClasses(const Attribute& attribute);
  Checked<> parseBootstrapMethods(const Attribute& attribute);
  Checked<> parseRecord(const Attribute& attribute);

  bool since(unsigned release) const { return file_.majorVersion >= java(release); }
  bool isInterface() const { return file_.access & kAccInterface; }
  bool has(unsigned index, ConstantTag tag) const { return pool_.tag(index) == tag; }
  bool isAtEndOf(const Attribute& attribute) const { return in_.position() - attribute.start == attribute.length; }

  /// If the bytes have run out, that is the error, since it makes later reads meaningless.
  Error error(std::string message) const {
    return {in_.truncated() ? "Truncated class file" : std::move(message), Error::Kind::ClassFormat};
  }
  template <class... Parts> [[gnu::cold, gnu::noinline]] Error malformed(Parts... parts) const {
    return error(concat(parts..., " in class file ", name_));
  }

  ByteReader in_;
  const ParseOptions& options_;
  bool strict_;
  Text name_;
  ClassFile file_;
  ConstantPool pool_;
  /// One more than the highest bootstrap method that the pool uses.
  unsigned bootstrapsNeeded_ = 0;
  /// A Module or Package tag, which is reported only once the file is known not to be a module's.
  unsigned moduleTag_ = 0;
};

} // namespace jaot
