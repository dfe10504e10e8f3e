// A class file (JVMS §4), as views of its bytes. Apart from ClassFile's own vectors, the views are trivially
// copyable and own nothing, so the runtime keeps them in its saved metadata. Text is modified UTF-8.
#pragma once

#include "frontend/support/Support.h"

#include <vector>

namespace jaot {

constexpr uint16_t kAccPublic = 0x1, kAccPrivate = 0x2, kAccProtected = 0x4, kAccStatic = 0x8, kAccFinal = 0x10,
                   kAccSuper = 0x20, kAccSynchronized = 0x20, kAccVolatile = 0x40, kAccBridge = 0x40,
                   kAccTransient = 0x80, kAccVarargs = 0x80, kAccNative = 0x100, kAccInterface = 0x200,
                   kAccAbstract = 0x400, kAccStrict = 0x800, kAccSynthetic = 0x1000, kAccAnnotation = 0x2000,
                   kAccEnum = 0x4000, kAccModule = 0x8000;

enum class ConstantTag : uint8_t {
  Invalid = 0,
  Utf8 = 1,
  Integer = 3,
  Float = 4,
  Long = 5,
  Double = 6,
  Class = 7,
  String = 8,
  Fieldref = 9,
  Methodref = 10,
  InterfaceMethodref = 11,
  NameAndType = 12,
  MethodHandle = 15,
  MethodType = 16,
  Dynamic = 17,
  InvokeDynamic = 18,
  Module = 19,
  Package = 20,
};

/// The bytes that follow an entry's tag; for Utf8, only those of its length.
constexpr size_t payloadSizeOf(ConstantTag tag) {
  using enum ConstantTag;
  if (tag == Long || tag == Double) return 8;
  if (tag == MethodHandle) return 3;
  return tag == Utf8 || tag == Class || tag == String || tag == MethodType || tag == Module || tag == Package ? 2 : 4;
}

enum class ReferenceKind : uint8_t {
  GetField = 1,
  GetStatic,
  PutField,
  PutStatic,
  InvokeVirtual,
  InvokeStatic,
  InvokeSpecial,
  NewInvokeSpecial,
  InvokeInterface,
};

struct NameAndType {
  std::string_view name, descriptor;
};

/// Accessors expect an index of the right tag; only `tag` takes any index.
struct ConstantPool {
  const uint8_t* base = nullptr;
  /// How far from `base` each entry's tag byte is; 0 for index 0 and for the second half of a long or double.
  std::span<const uint32_t> offsets;

  size_t size() const { return offsets.size(); }
  ConstantTag tag(unsigned index) const {
    return index < size() && offsets[index] ? ConstantTag{base[offsets[index]]} : ConstantTag::Invalid;
  }
  const uint8_t* payload(unsigned index) const { return base + offsets[index] + 1; }
  /// With its tag.
  Bytes entry(unsigned index) const {
    return {base + offsets[index],
            1 + payloadSizeOf(tag(index)) + (tag(index) == ConstantTag::Utf8 ? first(index) : 0)};
  }
  /// The two 16-bit operands of an entry: a member's class and NameAndType, a dynamic entry's bootstrap and
  /// NameAndType.
  uint16_t first(unsigned index) const { return readBig16(payload(index)); }
  uint16_t second(unsigned index) const { return readBig16(payload(index) + 2); }

  std::string_view utf8(unsigned index) const {
    return {reinterpret_cast<const char*>(payload(index) + 2), first(index)};
  }
  /// The text of a Class, String or MethodType entry.
  std::string_view text(unsigned index) const { return utf8(first(index)); }
  uint32_t bits32(unsigned index) const { return readBig32(payload(index)); }
  uint64_t bits64(unsigned index) const { return uint64_t{bits32(index)} << 32 | readBig32(payload(index) + 4); }
  NameAndType nameAndType(unsigned index) const { return {utf8(first(index)), utf8(second(index))}; }
  /// The name and descriptor of a Fieldref, Methodref, InterfaceMethodref, Dynamic or InvokeDynamic entry.
  NameAndType member(unsigned index) const { return nameAndType(second(index)); }
  std::string_view memberClass(unsigned index) const { return text(first(index)); }
  ReferenceKind handleKind(unsigned index) const { return ReferenceKind{payload(index)[0]}; }
  uint16_t handleMember(unsigned index) const { return readBig16(payload(index) + 1); }
};

/// A checked attribute table, which starts with its 16-bit count. Null stands for an empty one.
struct Attributes {
  const uint8_t* table = nullptr;

  /// The contents of the first attribute with this name.
  std::optional<Bytes> find(const ConstantPool& pool, std::string_view name) const;
  /// Visits each attribute's name, and its bytes with their header.
  void forEach(const ConstantPool& pool, FunctionRef<void(std::string_view name, Bytes whole)> visit) const;
  /// Visits the contents of every attribute with this name.
  void forEach(const ConstantPool& pool, std::string_view name, FunctionRef<void(Bytes)> visit) const;
};

struct ExceptionHandler {
  uint16_t start, end, handler, catchType;
};

/// A Code attribute. `bytecode` is null for an abstract or native method.
struct Code {
  const uint8_t* bytecode = nullptr;
  uint16_t length = 0, maxStack = 0, maxLocals = 0, handlerCount = 0;

  ExceptionHandler handler(unsigned index) const {
    const uint8_t* at = bytecode + length + 2 + size_t{8} * index;
    return {readBig16(at), readBig16(at + 2), readBig16(at + 4), readBig16(at + 6)};
  }
  Attributes attributes() const { return {bytecode ? bytecode + length + 2 + size_t{8} * handlerCount : nullptr}; }
  /// The source line of an instruction, or -1.
  int lineAt(const ConstantPool& pool, unsigned bci) const;
  /// A local variable's name at an instruction; empty without debug information.
  std::string_view localName(const ConstantPool& pool, unsigned slot, unsigned bci) const;
};

struct MemberInfo {
  std::string_view name, descriptor;
  Attributes attributes;
  uint16_t access = 0;

  bool is(uint16_t flags) const { return access & flags; }
  bool isStatic() const { return is(kAccStatic); }
};

struct MethodInfo : MemberInfo {
  Code code;
};

/// Visits the type descriptor of each annotation in a RuntimeVisibleAnnotations attribute.
void forEachAnnotation(const ConstantPool& pool, Attributes attributes, FunctionRef<void(std::string_view)> visit);

struct ClassFile {
  uint16_t minorVersion = 0, majorVersion = 0, access = 0;
  /// Constant-pool indices; `superClass` is 0 for java/lang/Object.
  uint16_t thisClass = 0, superClass = 0;
  std::vector<uint16_t> interfaces;
  std::vector<MemberInfo> fields;
  std::vector<MethodInfo> methods;
  Attributes attributes;
  const uint8_t* bytes = nullptr;
  std::vector<uint32_t> poolOffsets;

  ConstantPool pool() const { return {bytes, poolOffsets}; }
  /// Where the pool ends, in the bytes that were parsed.
  const uint8_t* body() const {
    unsigned last = poolOffsets.size() - 1;
    return std::to_address(pool().entry(poolOffsets[last] ? last : last - 1).end());
  }
  std::string_view name() const { return pool().text(thisClass); }
};

struct ParseOptions {
  /// The name to use in messages until the class's own is known.
  std::string_view expectedName;
  uint16_t newestVersion = UINT16_MAX;
  bool previewEnabled = false;
  /// The JDK's own classes skip the checks of names, descriptors and flags.
  bool trusted = false;
};

/// Parses and format-checks (JVMS §4.8) a class file. The result points into `bytes`.
Checked<ClassFile> parseClassFile(Bytes bytes, const ParseOptions& options);

} // namespace jaot
