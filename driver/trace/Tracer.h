#pragma once

#include "driver/trace/Events.h"
#include "driver/trace/Selector.h"

namespace jaot::trace {

struct TraceSettings {
  Selector selects;
  uint64_t maxSteps = 0;
  Sink* sink = nullptr;
  /// Called on the thread that reaches the limit on steps, if it is set.
  std::function<void()> afterLastStep;
};

/// Traces the frames of selected methods that start from now on, in any thread. The VM must only interpret.
void startTracing(TraceSettings settings);

} // namespace jaot::trace
