// The profiles that jars carry for themselves: see docs/profiles.md.
#pragma once

#include "driver/setup/Program.h"

namespace jaot {

/// Their contents, in the order of the class path. One that cannot be used gets a warning and is left out, since it
/// would change only speed, and the user may be unable to mend another's jar.
Words profilesOfJars(const Program& program);

} // namespace jaot
