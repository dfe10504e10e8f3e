#pragma once

#include "runtime/model/Class.h"

namespace jaot {

/// Whether the field is final, and neither the VM nor its class writes it again. Reflection still may, unless it is
/// `isTrustedFinal`.
bool staysFinal(const Field& field);

} // namespace jaot
