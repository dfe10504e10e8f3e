// Attributes (JVMS §4.7). One that is newer than the class file's version is unknown, and so goes unchecked.
#include "frontend/classfile/ClassParser.h"
#include "frontend/classfile/Descriptor.h"

namespace jaot {
namespace {

using enum ConstantTag;

bool isOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

bool isLoadable(ConstantTag tag) {
  return (tag >= Integer && tag <= String) || tag == MethodHandle || tag == MethodType || tag == Dynamic;
}

} // namespace

Checked<Attributes> ClassParser::parseAttributes(Text badName, Text place, FunctionRef<bool(Text)> isUnique,
                                                 FunctionRef<Checked<>(const Attribute&)> parseOne) {
  Attributes attributes{in_.position()};
  std::vector<Text> seen;
  for (unsigned count = in_.u2(); count > 0; count--) {
    unsigned name = in_.u2();
    uint32_t length = in_.u4();
    if (!has(name, Utf8) || in_.truncated()) return malformed(badName, name);
    Attribute attribute{pool_.utf8(name), length, in_.position()};
    if (strict_ && isUnique(attribute.name)) {
      if (std::find(seen.begin(), seen.end(), attribute.name) != seen.end()) {
        if (attribute.name == "ConstantValue") return malformed("Duplicate ConstantValue attribute");
        Text quote = attribute.name == "Code" ? "'" : "";
        bool placed = quote.empty() && attribute.name != "MethodParameters";
        return malformed("Multiple ", quote, attribute.name, quote, " attributes", placed ? place : "");
      }
      seen.push_back(attribute.name);
    }
    TRY(parseOne(attribute));
    in_.rewind(attribute.start);
    if (!in_.skip(length)) break;
  }
  if (in_.truncated()) return error({});
  return attributes;
}

/// The attributes that classes, fields, methods and record components may all have once.
bool ClassParser::isSharedUnique(Text name) const {
  return since(5) && isOneOf(name, {"Signature", "RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations",
                                    "RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations"});
}

Checked<> ClassParser::parseMarker(const Attribute& attribute, Text owner) {
  if (attribute.length && isOneOf(attribute.name, {"Synthetic", "Deprecated"}))
    return malformed("Invalid ", attribute.name, ' ', owner, " attribute length ", attribute.length);
  return {};
}

Checked<> ClassParser::parseSignature() {
  unsigned index = in_.u2();
  if (!has(index, Utf8)) return malformed("Invalid constant pool index ", index, " in Signature attribute");
  return {};
}

Checked<> ClassParser::parseFieldAttributes(MemberInfo& field) {
  auto isUnique = [&](Text name) { return (field.isStatic() && name == "ConstantValue") || isSharedUnique(name); };
  auto parseOne = [&](const Attribute& attribute) -> Checked<> {
    if (field.isStatic() && attribute.name == "ConstantValue") {
      if (attribute.length != 2) return malformed("Invalid ConstantValue field attribute length ", attribute.length);
      return parseConstantValue(field);
    }
    if (since(5) && attribute.name == "Signature") {
      if (attribute.length != 2) return malformed("Wrong size ", attribute.length, " for field's Signature attribute");
      return parseSignature();
    }
    if (attribute.name == "Synthetic") field.access |= kAccSynthetic;
    return parseMarker(attribute, "field");
  };
  field.attributes = TRY(parseAttributes("Invalid field attribute index ", " for field", isUnique, parseOne));
  return {};
}

Checked<> ClassParser::parseConstantValue(const MemberInfo& field) {
  unsigned index = in_.u2();
  if (index == 0 || index >= pool_.size())
    return malformed("Bad initial value index ", index, " in ConstantValue attribute");
  if (field.descriptor.starts_with('[')) return malformed("Unable to set initial value ", index);
  if (field.descriptor.starts_with('L')) {
    if (!has(index, String) || field.descriptor != "Ljava/lang/String;") return malformed("Bad string initial value");
    return {};
  }
  Text type = field.descriptor;
  ConstantTag wanted = type == "J" ? Long : type == "F" ? Float : type == "D" ? Double : Integer;
  if (!has(index, wanted)) return malformed("Inconsistent constant value type");
  return {};
}

Checked<> ClassParser::parseMethodAttributes(MethodInfo& method) {
  auto isUnique = [&](Text name) {
    return isOneOf(name, {"Code", "MethodParameters"}) || isSharedUnique(name) ||
           (since(5) && isOneOf(name, {"RuntimeVisibleParameterAnnotations", "RuntimeInvisibleParameterAnnotations",
                                       "AnnotationDefault"}));
  };
  auto parseOne = [&](const Attribute& attribute) -> Checked<> {
    if (attribute.name == "Code") return parseCode(method, attribute);
    if (attribute.name == "Exceptions") {
      for (unsigned count = in_.u2(); count > 0; count--)
        if (unsigned index = in_.u2(); !has(index, Class))
          return malformed("Exception name has bad type at constant pool ", index);
      if (!isAtEndOf(attribute)) return malformed("Exceptions attribute has wrong length");
    } else if (attribute.name == "MethodParameters") {
      if (attribute.length != in_.u1() * 4u + 1)
        return error(concat("Invalid MethodParameters method attribute length ", attribute.length, " in class file"));
    } else if (since(5) && attribute.name == "Signature") {
      if (attribute.length != 2) return malformed("Invalid Signature attribute length ", attribute.length);
      return parseSignature();
    } else if (attribute.name == "Synthetic") {
      method.access |= kAccSynthetic;
    }
    return parseMarker(attribute, "method");
  };
  method.attributes = TRY(parseAttributes("Invalid method attribute name index ", " for method", isUnique, parseOne));
  if (!method.code.bytecode && !method.is(kAccNative | kAccAbstract))
    return malformed("Absent Code attribute in method that is not native or abstract");
  return {};
}

Checked<> ClassParser::parseCode(MethodInfo& method, const Attribute& attribute) {
  if (method.is(kAccNative | kAccAbstract)) return malformed("Code attribute in native or abstract methods");
  Code& code = method.code;
  code.maxStack = in_.u2();
  code.maxLocals = in_.u2();
  uint32_t length = in_.u4();
  if (strict_ && parameterSlots(method.descriptor) + !method.isStatic() > code.maxLocals)
    return malformed("Arguments can't fit into locals");
  if (length == 0 || length > UINT16_MAX) return malformed("Invalid method Code length ", length);
  code.length = length;
  code.bytecode = in_.position();
  in_.skip(length);
  code.handlerCount = in_.u2();
  if (!in_.skip(size_t{8} * code.handlerCount) || in_.truncated()) return error({});
  for (unsigned index = 0; index < code.handlerCount; index++) {
    ExceptionHandler entry = code.handler(index);
    if (entry.start >= entry.end || entry.end > length) return malformed("Illegal exception table range");
    if (entry.handler >= length) return malformed("Illegal exception table handler");
    if (entry.catchType && !has(entry.catchType, Class))
      return malformed("Catch type in exception table has bad constant type");
  }

  std::vector<LocalVariable> variables, generic;
  auto isUnique = [&](Text name) { return since(6) && name == "StackMapTable"; };
  auto parseOne = [&](const Attribute& inner) -> Checked<> {
    if (!strict_) return {};
    if (inner.name == "LineNumberTable") return parseLineNumbers(code, inner);
    if (inner.name == "LocalVariableTable") return parseLocalVariables(code, inner, variables);
    if (since(5) && inner.name == "LocalVariableTypeTable") return parseLocalVariables(code, inner, generic);
    return {};
  };
  TRY(parseAttributes("Invalid code attribute name index ", "", isUnique, parseOne));
  if (!isAtEndOf(attribute)) return malformed("Code segment has wrong length");
  if (variables.empty() || !since(5)) return {};
  return checkLocalVariables(variables, generic);
}

Checked<> ClassParser::parseLineNumbers(const Code& code, const Attribute& attribute) {
  unsigned count = in_.u2();
  if (attribute.length != 2 + 4 * count) return malformed("LineNumberTable attribute has wrong length");
  while (count--)
    if (in_.u4() >> 16 >= code.length) return malformed("Invalid pc in LineNumberTable");
  return {};
}

Checked<> ClassParser::parseLocalVariables(const Code& code, const Attribute& attribute,
                                           std::vector<LocalVariable>& variables) {
  Text table = attribute.name;
  unsigned count = in_.u2();
  if (attribute.length != 2 + 10 * count) return malformed(table, " has wrong length");
  while (count--) {
    uint16_t start = in_.u2(), length = in_.u2(), name = in_.u2(), descriptor = in_.u2(), slot = in_.u2();
    if (start >= code.length) return malformed("Invalid start_pc ", start, " in ", table);
    if (start + length > code.length) return malformed("Invalid length ", length, " in ", table);
    if (!has(name, Utf8)) return malformed("Name index ", name, " in ", table, " has bad constant type");
    if (!has(descriptor, Utf8))
      return malformed("Signature index ", descriptor, " in ", table, " has bad constant type");
    TRY(checkFieldName(pool_.utf8(name)));
    unsigned width = 1;
    if (table == "LocalVariableTable") {
      TRY(checkFieldDescriptor(pool_.utf8(name), pool_.utf8(descriptor)));
      width = slotCount(basicTypeOf(pool_.utf8(descriptor)));
    }
    if (slot + width > code.maxLocals) return malformed("Invalid index ", slot, " in ", table);
    variables.emplace_back(start, length, name, slot);
  }
  return {};
}

Checked<> ClassParser::checkLocalVariables(std::vector<LocalVariable>& variables,
                                           const std::vector<LocalVariable>& generic) {
  auto nameOf = [&](const LocalVariable& variable) { return pool_.utf8(std::get<2>(variable)); };
  std::sort(variables.begin(), variables.end());
  if (auto duplicate = std::adjacent_find(variables.begin(), variables.end()); duplicate != variables.end())
    return malformed("Duplicated LocalVariableTable attribute entry '", nameOf(*duplicate), '\'');
  for (const LocalVariable& variable : generic)
    if (!std::binary_search(variables.begin(), variables.end(), variable))
      return error(
          concat("LVTT entry for '", nameOf(variable), "' in class file ", name_, " does not match any LVT entry"));
  if (auto duplicate = findDuplicate(generic))
    return malformed("Duplicated LocalVariableTypeTable attribute entry '", nameOf(*duplicate), '\'');
  return {};
}

Checked<> ClassParser::parseClassAttributes() {
  auto isUnique = [&](Text name) {
    return isOneOf(name, {"SourceFile", "SourceDebugExtension", "InnerClasses"}) || isSharedUnique(name) ||
           (since(5) && name == "EnclosingMethod") || (since(7) && name == "BootstrapMethods") ||
           (since(11) && isOneOf(name, {"NestHost", "NestMembers"})) || (since(16) && name == "Record") ||
           (since(17) && name == "PermittedSubclasses");
  };
  file_.attributes = TRY(parseAttributes("Attribute name has bad constant pool index ", "", isUnique,
                                         [&](const Attribute& attribute) { return parseClassAttribute(attribute); }));
  auto present = [&](Text name) { return file_.attributes.find(pool_, name).has_value(); };
  if (since(11) && present("NestHost") && present("NestMembers"))
    return malformed("Conflicting NestHost and NestMembers attributes");
  if (bootstrapsNeeded_ && !present("BootstrapMethods")) return malformed("Missing BootstrapMethods attribute");
  return {};
}

Checked<> ClassParser::parseClassAttribute(const Attribute& attribute) {
  Text name = attribute.name;
  bool hasFixedLength =
      isOneOf(name, {"SourceFile", "Signature", "NestHost", "EnclosingMethod", "Synthetic", "Deprecated"});
  if (!hasFixedLength && attribute.length > in_.remaining()) return error("Truncated class file");
  auto wrongLength = [&] { return malformed("Wrong ", name, " attribute length"); };
  if (name == "InnerClasses") return parseInnerClasses(attribute);
  if (since(7) && name == "BootstrapMethods") return parseBootstrapMethods(attribute);
  if (since(11) && name == "NestMembers") return parseClassList(attribute, "Nest member");
  if (since(16) && name == "Record") return parseRecord(attribute);
  if (since(17) && name == "PermittedSubclasses") {
    if (file_.access & kAccFinal) return malformed("PermittedSubclasses attribute in final class");
    return parseClassList(attribute, "Permitted subclass");
  }
  if (since(5) && name == "Signature") return attribute.length == 2 ? parseSignature() : wrongLength();
  if (name == "SourceFile") {
    if (attribute.length != 2) return wrongLength();
    if (unsigned index = in_.u2(); !has(index, Utf8))
      return malformed("Invalid SourceFile attribute at constant pool index ", index);
  } else if (since(11) && name == "NestHost") {
    if (attribute.length != 2) return wrongLength();
    if (unsigned index = in_.u2(); !has(index, Class))
      return malformed("Nest-host class_info_index ", index, " has bad constant type");
  } else if (since(5) && name == "EnclosingMethod") {
    if (attribute.length != 4) return wrongLength();
    unsigned holder = in_.u2(), method = in_.u2();
    if (!has(holder, Class))
      return malformed(holder ? "Invalid or out-of-bounds" : "Invalid", " class index in EnclosingMethod attribute");
    if (method && !has(method, ConstantTag::NameAndType))
      return malformed("Invalid or out-of-bounds method index in EnclosingMethod attribute");
  } else if (name == "Synthetic") {
    file_.access |= kAccSynthetic;
  }
  return parseMarker(attribute, "classfile");
}

Checked<> ClassParser::parseClassList(const Attribute& attribute, Text what) {
  for (unsigned count = in_.u2(); count > 0; count--)
    if (unsigned index = in_.u2(); !has(index, Class))
      return malformed(what, " class_info_index ", index, " has bad constant type");
  if (!isAtEndOf(attribute)) return malformed("Wrong ", attribute.name, " attribute length");
  return {};
}

Checked<> ClassParser::parseInnerClasses(const Attribute& attribute) {
  if (!strict_) return {};
  std::vector<uint64_t> entries;
  for (unsigned count = in_.u2(); count > 0; count--) {
    uint64_t inner = in_.u2(), outer = in_.u2(), name = in_.u2();
    if (!has(inner, Class)) return malformed("inner_class_info_index ", inner, " has bad constant type");
    if (outer && !has(outer, Class)) return malformed("outer_class_info_index ", outer, " has bad constant type");
    if (outer && pool_.text(outer).starts_with('[')) return malformed("Outer class is an array class");
    if (name && !has(name, Utf8)) return malformed("inner_name_index ", name, " has bad constant type");
    if (inner == outer) return malformed("Class is both outer and inner class");
    uint16_t flags = TRY(checkClassFlags(in_.u2(), kAccPrivate | kAccProtected | kAccStatic));
    entries.push_back(inner << 48 | outer << 32 | name << 16 | flags);
  }
  if (!since(5)) return {};
  if (findDuplicate(std::move(entries))) return malformed("Duplicate entry in InnerClasses attribute");
  if (!isAtEndOf(attribute)) return malformed("Wrong InnerClasses attribute length");
  return {};
}

Checked<> ClassParser::parseBootstrapMethods(const Attribute& attribute) {
  if (attribute.length < 2) return malformed("Invalid BootstrapMethods attribute length ", attribute.length);

  unsigned count = in_.u2();
  if (count < bootstrapsNeeded_) return malformed("Short length on BootstrapMethods");
  while (count--) {
    unsigned method = in_.u2(), arguments = in_.u2();
    if (!has(method, MethodHandle)) return malformed("bootstrap_method_index ", method, " has bad constant type");
    if (in_.position() - attribute.start + 2L * arguments > attribute.length)
      return malformed("Invalid BootstrapMethods num_bootstrap_methods or num_bootstrap_arguments value");
    while (arguments--)
      if (unsigned index = in_.u2(); !isLoadable(pool_.tag(index)))
        return malformed("argument_index ", index, " has bad constant type");
  }
  if (!isAtEndOf(attribute)) return malformed("Bad length on BootstrapMethods");
  return {};
}

Checked<> ClassParser::parseRecord(const Attribute& attribute) {
  auto parseOne = [&](const Attribute& inner) -> Checked<> {
    if (inner.name != "Signature") return {};
    if (inner.length != 2)
      return malformed("Invalid Signature attribute length ", inner.length, " in Record component");
    return parseSignature();
  };
  for (unsigned count = in_.u2(); count > 0; count--) {
    unsigned name = in_.u2(), descriptor = in_.u2();
    if (!has(name, Utf8)) return malformed("Invalid constant pool index ", name, " for name in Record attribute");
    TRY(checkFieldName(pool_.utf8(name)));
    if (!has(descriptor, Utf8))
      return malformed("Invalid constant pool index ", descriptor, " for descriptor in Record attribute");
    TRY(checkFieldDescriptor(pool_.utf8(name), pool_.utf8(descriptor)));
    TRY(parseAttributes(
        "Invalid Record attribute name index ", " for Record component",
        [&](Text inner) { return isSharedUnique(inner); }, parseOne));
  }
  if (!isAtEndOf(attribute)) return malformed("Record attribute has wrong length");
  return {};
}

} // namespace jaot
