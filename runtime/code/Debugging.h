// What compilers must leave to tools. See docs/tools.md.
#pragma once

#include "runtime/model/Class.h"
#include "runtime/model/Loader.h"
#include "runtime/model/Module.h"

#include <atomic>

namespace jaot::debugging {

/// Null unless a debugger has been there from the start. It is true while every call is to be interpreted, and lies in
/// the metadata space, where compiled code can test it.
inline constinit bool* interpretsAllFlag = nullptr;

inline bool interpretsAll() { return interpretsAllFlag && __atomic_load_n(interpretsAllFlag, __ATOMIC_RELAXED); }

/// Whether the method's frames must show their locals, and be able to leave compiled code after any call. It then gets
/// only baseline code, and is not inlined.
inline bool staysDebuggable(const Method* method) { return interpretsAllFlag && !isOfJdk(method->holder->module); }

inline bool allowsOptimizing(const Method* method) {
  return !method->isInspected && !method->isObsolete && !staysDebuggable(method);
}

/// Whether the program may redefine classes itself. Optimised code then looks for its withdrawal after each call.
inline constinit std::atomic<bool> expectsRedefinition = false;

} // namespace jaot::debugging
