// The ClassFileLoadHook event: showing class files to agents as classes are loaded, redefined and retransformed.
#pragma once

#include "runtime/linking/Transformation.h"

#include <jvmti.h>

namespace jaot::jvmti {

TransformedFile transformAtLoad(const Definition& definition);

struct NewFile {
  Class* klass;
  /// Empty for a retransformation.
  std::vector<uint8_t> bytes;
};
/// Changes all of the classes or none.
jvmtiError transformAndRedefine(std::span<const NewFile> files);

/// If not null, the flight recorder has the last word on every redefinition. An empty result leaves the file as it is.
inline constinit std::atomic<std::vector<uint8_t> (*)(Class*, Bytes)> lastTransformer = nullptr;

/// The classes of the JDK that a snapshot has loaded, and that HotSpot would load only after its agents have started.
std::vector<Class*> preloadedLibraryClasses();
/// Shows them as if they were being loaded. A change is made by redefinition, so one that adds members is reported and
/// dropped.
void showToTransformers(std::span<Class* const> classes);

} // namespace jaot::jvmti
