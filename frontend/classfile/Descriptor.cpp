#include "frontend/classfile/Descriptor.h"

namespace jaot {
namespace {

std::string replaced(std::string_view text, char from, char to) {
  std::string result(text);
  for (char& c : result)
    if (c == from) c = to;
  return result;
}

} // namespace

std::string_view primitiveName(BasicType type) {
  switch (type) {
  case BasicType::Boolean: return "boolean";
  case BasicType::Byte: return "byte";
  case BasicType::Char: return "char";
  case BasicType::Short: return "short";
  case BasicType::Int: return "int";
  case BasicType::Long: return "long";
  case BasicType::Float: return "float";
  case BasicType::Double: return "double";
  case BasicType::Void: return "void";
  default: return {};
  }
}

std::vector<std::string_view> parameterDescriptors(std::string_view methodDescriptor) {
  std::vector<std::string_view> parameters;
  forEachParameter(methodDescriptor, [&](std::string_view parameter) { parameters.push_back(parameter); });
  return parameters;
}

std::string_view returnDescriptor(std::string_view methodDescriptor) {
  // A class name may contain a parenthesis, so searching for one is not enough.
  return forEachParameter(methodDescriptor, [](std::string_view) {});
}

unsigned parameterSlots(std::string_view methodDescriptor) {
  unsigned slots = 0;
  forEachParameter(methodDescriptor, [&](std::string_view parameter) { slots += slotCount(basicTypeOf(parameter)); });
  return slots;
}

std::string dottedName(std::string_view internalName) { return replaced(internalName, '/', '.'); }

std::string internalName(std::string_view dottedName) { return replaced(dottedName, '.', '/'); }

std::string sourceTypeName(std::string_view descriptor) {
  size_t dimensions = descriptor.find_first_not_of('[');
  std::string_view element = descriptor.substr(dimensions);
  std::string name = element[0] == 'L' ? dottedName(element.substr(1, element.size() - 2))
                                       : std::string(primitiveName(basicTypeOf(element)));
  while (dimensions--) name += "[]";
  return name;
}

std::string_view packageOf(std::string_view internalName) {
  size_t slash = internalName.rfind('/');
  return internalName.substr(0, slash == std::string_view::npos ? 0 : slash);
}

} // namespace jaot
