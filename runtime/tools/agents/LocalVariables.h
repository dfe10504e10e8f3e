#pragma once

#include "runtime/model/Class.h"

#include <vector>

namespace jaot::jvmti {

struct LocalVariable {
  unsigned start, length;
  std::string_view name, descriptor;
  int32_t slot;
};

/// From each attribute of this name, which may also be LocalVariableTypeTable.
std::vector<LocalVariable> localVariablesOf(const Method* method, std::string_view attribute = "LocalVariableTable");

} // namespace jaot::jvmti
