#pragma once

#include "driver/trace/Events.h"

#include <functional>

namespace jaot {
struct Method;
}

namespace jaot::trace {

struct TraceSettings {
  std::function<bool(const Method&)> selects;
  uint64_t maxSteps = 0;
  Sink* sink = nullptr;
};

/// Traces the frames of selected methods that start from now on, in any thread. The VM must only interpret.
void startTracing(TraceSettings settings);

} // namespace jaot::trace
