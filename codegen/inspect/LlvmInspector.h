#pragma once

#include "runtime/code/Inspector.h"

#include <memory>

namespace jaot::codegen {

class UserPasses;

/// `user` may be null.
std::shared_ptr<Inspector> makeInspector(const UserPasses* user);

} // namespace jaot::codegen
