// The events that the VM itself records.
#pragma once

#include "runtime/base/Result.h"

#include <atomic>

namespace jaot::recorder {

struct EventSettings {
  std::atomic<bool> isEnabled = false, hasStackTrace = false;
  /// In nanoseconds: the least duration, and the least time between two events.
  std::atomic<int64_t> threshold = 0, interval = 0;
};

/// For an event that the VM never records, they are just not used.
EventSettings& settingsOf(int64_t typeId);

Result<> beginRecording();
void endRecording();
bool isRecording();

/// For an event that the library asks for now and then.
void emitPeriodic(int64_t typeId, int64_t time);

} // namespace jaot::recorder
