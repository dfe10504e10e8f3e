// What text, names and descriptors may look like (JVMS §4.2, §4.3 and §4.4.7).
#include "frontend/classfile/ClassParser.h"

namespace jaot {
namespace {

/// Before Java 5, names were made of Java identifiers. Every character beyond ASCII counts as a letter.
bool isIdentifierPath(std::string_view name, bool allowSlashes) {
  unsigned char previous = 0;
  for (unsigned char c : name) {
    bool letter = ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$' || c >= 0x80;
    bool digit = c >= '0' && c <= '9' && previous;
    if (!letter && !digit && !(allowSlashes && c == '/' && previous != '/')) return false;
    previous = c;
  }
  return true;
}

} // namespace

bool ClassParser::isLegalUtf8(Bytes text) const {
  bool allowOverlong = !since(4);
  for (size_t at = 0; at < text.size();) {
    unsigned lead = text[at++];
    if (lead >= 1 && lead < 0x80) continue;
    if (lead < 0xc0 || lead >= 0xf0) return false;
    bool isPair = lead < 0xe0;
    unsigned value = lead & (isPair ? 0x1f : 0x0f);
    for (int left = isPair ? 1 : 2; left > 0; left--) {
      if (at == text.size() || (text[at] & 0xc0) != 0x80) return false;
      value = value << 6 | (text[at++] & 0x3f);
    }
    if (!allowOverlong && (isPair ? value != 0 && value < 0x80 : value < 0x800)) return false;
  }
  return true;
}

bool ClassParser::isLegalName(Text name, NameKind kind) const {
  if (name.empty()) return false;
  if (!since(5)) return isIdentifierPath(name, kind == NameKind::Class);
  char previous = '/';
  for (char c : name) {
    if (c == '.' || c == ';' || c == '[') return false;
    if (c == '/' && (kind != NameKind::Class || previous == '/')) return false;
    if ((c == '<' || c == '>') && kind == NameKind::Method) return false;
    previous = c;
  }
  return previous != '/';
}

Checked<size_t> ClassParser::measureFieldDescriptor(Text text) {
  size_t dimensions = std::min(text.find_first_not_of('['), text.size());
  if (dimensions > 255) return malformed("Array type descriptor has more than 255 dimensions");
  if (dimensions == text.size()) return 0;
  if (text[dimensions] != 'L') return Text("ZBCSIJFD").find(text[dimensions]) == Text::npos ? 0 : dimensions + 1;
  size_t end = text.find(';', dimensions);
  if (end == Text::npos) return 0;
  if (isLegalName(text.substr(dimensions + 1, end - dimensions - 1), NameKind::Class)) return end + 1;
  if (since(5)) return malformed("Class name is empty or contains illegal character in descriptor");
  return 0;
}

Checked<> ClassParser::checkClassName(Text name) {
  bool legal =
      name.starts_with('[') ? TRY(measureFieldDescriptor(name)) == name.size() : isLegalName(name, NameKind::Class);
  if (!legal) return malformed("Illegal class name \"", name, '"');
  return {};
}

Checked<> ClassParser::checkFieldName(Text name) {
  if (isLegalName(name, NameKind::Field)) return {};
  return error(concat("Illegal field name \"", name, "\" in class ", name_));
}

Checked<> ClassParser::checkMethodName(Text name) {
  if (name == "<init>" || name == "<clinit>" || isLegalName(name, NameKind::Method)) return {};
  return error(concat("Illegal method name \"", name, "\" in class ", name_));
}

Checked<> ClassParser::checkFieldDescriptor(Text name, Text descriptor) {
  if (!descriptor.empty() && TRY(measureFieldDescriptor(descriptor)) == descriptor.size()) return {};
  return illegalDescriptor("Field", name, descriptor);
}

Checked<> ClassParser::checkMethodDescriptor(Text name, Text descriptor) {
  if (descriptor.starts_with('(') && (name != "<clinit>" || !since(7) || descriptor == "()V")) {
    Text rest = descriptor.substr(1);
    while (size_t length = TRY(measureFieldDescriptor(rest))) rest.remove_prefix(length);
    if (rest == ")V") return {};
    if (rest.size() > 1 && rest[0] == ')' && !name.starts_with('<') &&
        TRY(measureFieldDescriptor(rest.substr(1))) == rest.size() - 1)
      return {};
  }
  return illegalDescriptor("Method", name, descriptor);
}

Error ClassParser::illegalDescriptor(Text what, Text name, Text descriptor) const {
  return error(concat(what, " \"", name, "\" in class ", name_, " has illegal signature \"", descriptor, '"'));
}

} // namespace jaot
