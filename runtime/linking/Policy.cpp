#include "runtime/linking/Policy.h"

#include "runtime/base/SnapshotHooks.h"

namespace jaot {

constinit LinkingPolicy linkingPolicy;

namespace {

constexpr LinkingPolicy kInBuild{.asksLoaders = false,
                                 .allowsUnloading = false,
                                 .chargesMetaspace = false,
                                 .savesClassFiles = true,
                                 .initializesEagerly = true,
                                 .initializers = Initializers::OfBootLoader};

const SnapshotHook useBuildPolicy{SnapshotEvent::BuildStarts, [] { linkingPolicy = kInBuild; }};

} // namespace
} // namespace jaot
