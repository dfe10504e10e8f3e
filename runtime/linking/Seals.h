// A sealed package holds the URL of its jar, which in an executable depends on where that lies.
#pragma once

#include "runtime/linking/Prepared.h"

namespace jaot::seals {

/// In a build: has a java.lang.Package sealed to one of the class path's jars.
void add(Object* package, std::span<const PreparedSource> classPath, const PreparedSource& jar);
/// In a run: gives those packages their URLs.
Result<> restore(FunctionRef<Result<Object*>(std::string_view)> pathOnTarget);

} // namespace jaot::seals
