// Calls from Java to C. The library reduces each to primitives and says where each goes. What the library takes for
// the address of a stub is that of a Plan.
#pragma once

#include "runtime/arch/ForeignFrame.h"
#include "runtime/model/Object.h"

namespace jaot::foreign {

constexpr std::string_view kEntryPointName = "jdk/internal/foreign/abi/NativeEntryPoint";

struct Plan {
  std::vector<Storage> arguments, results;
  size_t stackBytes = 0;
  bool usesReturnBuffer, capturesErrno;
  /// False for a critical function (Linker.Option.critical): the thread stays running, and collections wait for it.
  bool leavesVm;
};

/// It lasts as long as the NativeEntryPoint.
const Plan& planOf(Object* entryPoint);

/// Makes the call with the arguments that are in the frame, and gives the register that holds its result, if one does.
uint64_t downcall(Object* entryPoint, ForeignFrame& frame);

} // namespace jaot::foreign
