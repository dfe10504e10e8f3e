// Calls from Java to C. The library reduces each to primitives and says where each goes; its "stub" is that plan.
#pragma once

#include "runtime/arch/ForeignFrame.h"
#include "runtime/model/Object.h"

namespace jaot::foreign {

struct Plan {
  std::vector<Storage> arguments, results;
  size_t stackBytes = 0;
  bool usesReturnBuffer, capturesErrno;
  /// Otherwise the function is critical: it is brief, and collections wait for it.
  bool leavesVm;
};

/// It lasts as long as the NativeEntryPoint.
const Plan& planOf(Object* entryPoint);

/// Makes the call with the arguments that are in the frame, and gives the register that holds its result, if one does.
uint64_t downcall(Object* entryPoint, ForeignFrame& frame);

} // namespace jaot::foreign
