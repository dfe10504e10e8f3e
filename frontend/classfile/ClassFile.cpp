#include "frontend/classfile/ClassFile.h"

#include "frontend/support/ByteReader.h"

namespace jaot {
namespace {

constexpr size_t kAttributeHeaderBytes = 6;

/// The format check leaves annotations alone, so they may be malformed, or nested without end.
constexpr unsigned kMaxAnnotationDepth = 64;

bool skipElementValue(ByteReader& in, unsigned depth);

bool skipElementPairs(ByteReader& in, unsigned depth) {
  for (unsigned count = in.u2(); count > 0; count--)
    if (!in.skip(2) || !skipElementValue(in, depth)) return false;
  return !in.truncated();
}

bool skipElementValue(ByteReader& in, unsigned depth) {
  if (depth > kMaxAnnotationDepth) return false;
  switch (in.u1()) {
  case 'e': return in.skip(4);
  case '@': return in.skip(2) && skipElementPairs(in, depth + 1);
  case '[':
    for (unsigned count = in.u2(); count > 0; count--)
      if (!skipElementValue(in, depth + 1)) return false;
    return true;
  default: return in.skip(2);
  }
}

} // namespace

void Attributes::forEach(const ConstantPool& pool, FunctionRef<void(std::string_view, Bytes)> visit) const {
  if (!table) return;
  const uint8_t* at = table + 2;
  for (unsigned count = readBig16(table); count > 0; count--) {
    Bytes whole(at, kAttributeHeaderBytes + readBig32(at + 2));
    visit(pool.utf8(readBig16(at)), whole);
    at += whole.size();
  }
}

void Attributes::forEach(const ConstantPool& pool, std::string_view name, FunctionRef<void(Bytes)> visit) const {
  forEach(pool, [&](std::string_view found, Bytes whole) {
    if (found == name) visit(whole.subspan(kAttributeHeaderBytes));
  });
}

std::optional<Bytes> Attributes::find(const ConstantPool& pool, std::string_view name) const {
  std::optional<Bytes> first;
  forEach(pool, name, [&](Bytes contents) {
    if (!first) first = contents;
  });
  return first;
}

int Code::lineAt(const ConstantPool& pool, unsigned bci) const {
  // Among entries with one start, HotSpot takes the first for that very instruction and the last for later ones.
  int line = -1;
  unsigned nearest = 0;
  attributes().forEach(pool, "LineNumberTable", [&](Bytes table) {
    for (size_t at = 2; at < table.size(); at += 4) {
      unsigned start = readBig16(&table[at]);
      if (start > bci || start < nearest || (nearest == bci && line >= 0)) continue;
      nearest = start;
      line = readBig16(&table[at + 2]);
    }
  });
  return line;
}

std::string_view Code::localName(const ConstantPool& pool, unsigned slot, unsigned bci) const {
  std::string_view name;
  attributes().forEach(pool, "LocalVariableTable", [&](Bytes table) {
    for (size_t at = 2; at < table.size() && name.empty(); at += 10) {
      unsigned start = readBig16(&table[at]), end = start + readBig16(&table[at + 2]);
      if (readBig16(&table[at + 8]) == slot && bci >= start && bci < end) name = pool.utf8(readBig16(&table[at + 4]));
    }
  });
  return name;
}

void forEachAnnotation(const ConstantPool& pool, Attributes attributes, FunctionRef<void(std::string_view)> visit) {
  std::optional<Bytes> contents = attributes.find(pool, "RuntimeVisibleAnnotations");
  if (!contents) return;
  ByteReader in(*contents);
  for (unsigned count = in.u2(); count > 0; count--) {
    unsigned type = in.u2();
    if (pool.tag(type) != ConstantTag::Utf8) return;
    visit(pool.utf8(type));
    if (!skipElementPairs(in, 0)) return;
  }
}

} // namespace jaot
