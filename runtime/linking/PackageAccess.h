// A security manager's check of the packages that a class refers to.
#pragma once

#include "runtime/linking/Loading.h"

namespace jaot {

/// Checks that code of a protection domain may use a class that it has got from this loader. As on HotSpot, that is
/// decided once, so what a domain used before there was a security manager stays allowed.
Result<> checkPackageAccess(Loader* loader, Object* domain, Class* klass);
/// The same for the domain of `user`.
Result<> checkPackageAccess(Loader* loader, Class* user, Class* klass);

void forgetPackageAccess(DeathTest isDead);

} // namespace jaot
