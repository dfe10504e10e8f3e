// The class that a receiver probably has, for code that is compiled without a profile. A guess always gets a guard.
#pragma once

#include "codegen/translate/Knowledge.h"

namespace jaot::codegen {

/// Null if nothing points to one class.
Class* guessClassOf(const Knowledge& known, Value* receiver, const Method* called);

} // namespace jaot::codegen
