// Names and values as a trace shows them, with nothing in them that differs between runs.
#pragma once

#include "frontend/bytecode/StackEffect.h"
#include "runtime/model/Class.h"

namespace jaot::trace {

/// As in Java source. A hidden class goes without its suffix.
std::string classText(const Class* klass);
/// The class, name and descriptor.
std::string methodText(const Method* method);
/// Numbers objects as they are first shown, and keeps none of them alive. One thread at a time may call it.
std::string objectText(Object* object);
std::string valueText(SlotKind kind, Slot value);

} // namespace jaot::trace
