// How error messages say which module and loader a class is in.
#pragma once

#include "runtime/model/Loader.h"

namespace jaot {

/// Whether this is the boot loader or the platform loader.
bool isJdkLoader(Loader* loader);

/// "A and B are in unnamed module of loader 'app'", or a clause for each class, as HotSpot's messages have it.
std::string describeLocations(Class* first, Class* second);
/// "A is in module java.base of loader 'bootstrap'".
std::string describeLocation(Class* klass);
/// "'app'", "'bootstrap'", or a loader's name and identity.
std::string describeLoader(Loader* loader);

} // namespace jaot
