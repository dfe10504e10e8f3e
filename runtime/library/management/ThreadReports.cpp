#include "runtime/library/management/ThreadReports.h"

#include "runtime/sync/JavaThread.h"

namespace jaot {

ThreadReport ThreadReporter::report(Object* javaThread, size_t mostFrames, bool withMonitors, bool withSynchronizers) {
  Wait wait = waitOf(javaThread);
  ThreadReport report{jni::newLocal(javaThread), jni::newLocal(wait.lock), jni::newLocal(wait.owner), wait.isMonitor,
                      static_cast<int32_t>(threads::statusOf(javaThread))};
  if (const ThreadRecord* runner = runnerOf(javaThread)) report.activity = runner->activity;
  if (mostFrames || withMonitors) {
    InspectedStack stack = inspectStack(javaThread, withMonitors ? StackDetail::FramesAndObjects : StackDetail::Frames);
    std::copy_n(stack.frames.begin(), std::min(mostFrames, stack.frames.size()), std::back_inserter(report.frames));
    if (withMonitors)
      for (HeldMonitor monitor : finder_.monitorsOf(javaThread, stack))
        if (!monitor.isReleased && std::cmp_less(monitor.depth, report.frames.size()))
          report.monitors.emplace_back(jni::newLocal(monitor.object), monitor.depth);
  }
  if (!withSynchronizers) return report;
  if (!synchronizers_) synchronizers_ = findOwnedSynchronizers();
  for (auto [each, end] = synchronizers_->equal_range(javaThread); each != end; ++each)
    report.synchronizers.push_back(jni::newLocal(each->second));
  return report;
}

} // namespace jaot
