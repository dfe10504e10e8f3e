#include "runtime/model/Method.h"

#include "runtime/model/Class.h"

namespace jaot {

std::string Method::qualifiedName() const { return concat(holder->externalName(), '.', name, descriptor); }

std::string Method::externalName() const { return externalMethodName(holder->externalName(), name, descriptor); }

std::string externalMethodName(std::string_view holder, std::string_view name, std::string_view descriptor) {
  std::string text =
      concat(sourceTypeName(returnDescriptor(descriptor)), ' ', holder, holder.empty() ? "" : ".", name, '(');
  for (std::string_view parameter : parameterDescriptors(descriptor))
    text += concat(text.ends_with('(') ? "" : ", ", sourceTypeName(parameter));
  return text + ')';
}

} // namespace jaot
