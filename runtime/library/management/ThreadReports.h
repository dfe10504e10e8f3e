// What the beans say about threads, taken at one moment and still valid after it.
#pragma once

#include "runtime/library/jni/References.h"
#include "runtime/linking/Unloading.h"
#include "runtime/tools/state/Locks.h"

namespace jaot {

/// Its objects are held by local references.
struct ThreadReport {
  jobject thread = nullptr, lock = nullptr, owner = nullptr;
  bool awaitsMonitor = false;
  int32_t status = 0;
  threads::Activity activity;
  std::vector<JavaFrame> frames;
  /// With the depth of each.
  std::vector<std::pair<jobject, int32_t>> monitors;
  std::vector<jobject> synchronizers;
};

/// Keeps the reports' objects and methods while it exists.
class ThreadReporter {
public:
  ThreadReporter() { prepareToInspectLocks(); }

  /// Within `heap::inspect`.
  ThreadReport report(Object* javaThread, size_t mostFrames, bool withMonitors, bool withSynchronizers);

private:
  jni::NativeFrame references_;
  unloading::Pause pause_;
  MonitorFinder finder_;
  std::optional<std::unordered_multimap<Object*, Object*>> synchronizers_;
};

} // namespace jaot
