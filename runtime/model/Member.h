#pragma once

#include "frontend/classfile/ClassFile.h"
#include "runtime/memory/MetaSpan.h"

namespace jaot {

/// What fields and methods have in common: the MemberInfo of a class file that lies in the metadata space.
struct Member {
  MetaText name, descriptor;
  MetaPtr<const uint8_t> attributeTable;
  uint16_t access = 0;

  void describeAs(const MemberInfo& info) {
    name = MetaText(info.name);
    descriptor = MetaText(info.descriptor);
    attributeTable = info.attributes.table;
    access = info.access;
  }
  operator MemberInfo() const { return {name, descriptor, attributes(), access}; }
  Attributes attributes() const { return {attributeTable}; }
  bool is(uint16_t flags) const { return access & flags; }
  bool isStatic() const { return is(kAccStatic); }
};

} // namespace jaot
