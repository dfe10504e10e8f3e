// Loading constraints (JVMS §5.3.4): where two loaders' classes share a member, both must mean the same classes
// by the names in its descriptor.
#pragma once

#include "runtime/linking/Loading.h"

namespace jaot {

/// For a field or method that `from` has resolved.
Result<> constrainReference(Class* from, Class* holder, const MemberInfo& member);
/// For the methods that a class's tables select in place of its supertypes'.
Result<> constrainOverrides(Class* klass);
/// Before a loader records a class under its name.
Result<> checkLoadAgainstConstraints(Loader* loader, Class* klass);
void forgetConstraints(DeathTest isDead);

} // namespace jaot
