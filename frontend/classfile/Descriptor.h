// Field and method descriptors (JVMS §4.3). Everything here expects a well-formed descriptor.
#pragma once

#include "frontend/support/Support.h"

#include <vector>

namespace jaot {

/// A type by its descriptor's letter. Arrays are references.
enum class BasicType : char {
  Boolean = 'Z',
  Byte = 'B',
  Char = 'C',
  Short = 'S',
  Int = 'I',
  Long = 'J',
  Float = 'F',
  Double = 'D',
  Reference = 'L',
  Void = 'V',
};

constexpr BasicType basicTypeOf(std::string_view descriptor) {
  return descriptor[0] == '[' ? BasicType::Reference : static_cast<BasicType>(descriptor[0]);
}

constexpr unsigned slotCount(BasicType type) {
  if (type == BasicType::Void) return 0;
  return type == BasicType::Long || type == BasicType::Double ? 2 : 1;
}

/// "int" for Int, and so on.
std::string_view primitiveName(BasicType type);

/// Visits the descriptor of each parameter, and returns that of the result.
template <class Visit> std::string_view forEachParameter(std::string_view methodDescriptor, const Visit& visit) {
  size_t at = 1;
  while (methodDescriptor[at] != ')') {
    size_t last = at;
    while (methodDescriptor[last] == '[') last++;
    if (methodDescriptor[last] == 'L') last = methodDescriptor.find(';', last);
    visit(methodDescriptor.substr(at, last + 1 - at));
    at = last + 1;
  }
  return methodDescriptor.substr(at + 1);
}

/// Visits the name of each class in a descriptor of a field or a method.
template <class Visit> void forEachClassIn(std::string_view descriptor, const Visit& visit) {
  for (size_t start = 0, end = 0; (start = descriptor.find('L', end)) != descriptor.npos;) {
    end = descriptor.find(';', start);
    visit(descriptor.substr(start + 1, end - start - 1));
  }
}

/// The descriptors of a method's parameters.
std::vector<std::string_view> parameterDescriptors(std::string_view methodDescriptor);
std::string_view returnDescriptor(std::string_view methodDescriptor);
/// The slots that the parameters take, without a receiver.
unsigned parameterSlots(std::string_view methodDescriptor);

/// "java/lang/String" becomes "java.lang.String".
std::string dottedName(std::string_view internalName);
/// "java.lang.String" becomes "java/lang/String".
std::string internalName(std::string_view dottedName);
/// "[Ljava/lang/String;" becomes "java.lang.String[]".
std::string sourceTypeName(std::string_view descriptor);
/// "java/lang" for "java/lang/String"; empty in the unnamed package.
std::string_view packageOf(std::string_view internalName);

} // namespace jaot
