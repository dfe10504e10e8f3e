// The members that the flight recorder's library expects the VM to give every class of events. It fills the methods in
// by retransforming the class, which can add none.
#pragma once

#include "frontend/classfile/ClassFile.h"

namespace jaot::jdk {

/// See LibraryHooks.h.
std::vector<uint8_t> completeEventClass(const ClassFile& file, Bytes bytes);

} // namespace jaot::jdk
