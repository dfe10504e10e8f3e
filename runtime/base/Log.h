// The log that -Xlog configures, with HotSpot's syntax and line format.
#pragma once

#include "frontend/support/Support.h"

#include <atomic>
#include <vector>

namespace jaot {

/// The sets of tags under which jaot has something to say. All of it is at the level "info".
enum class LogTopic : uint8_t {
  Gc,
  GcStart,
  GcHeap,
  GcInit,
  ClassLoad,
  ClassUnload,
  Redefinition,
  Safepoint,
  Recorder
};

namespace logging {

/// What follows "-Xlog:". It fails if that is malformed, and otherwise gives the selections that jaot logs nothing
/// under.
Checked<std::vector<std::string>> check(std::string_view rule);
/// The same, and puts it into effect, which may open a file.
Checked<std::vector<std::string>> apply(std::string_view rule);
std::string describeOutputs();
/// Starts a new file for each output that rotates.
void rotate();

inline constinit std::atomic<uint32_t> activeTopics = 0;

inline bool isOn(LogTopic topic) {
  return activeTopics.load(std::memory_order_relaxed) >> static_cast<unsigned>(topic) & 1;
}
bool isOnStandardOutput(LogTopic topic);
void setOnStandardOutput(LogTopic topic, bool isOn);

/// One line. Never a safepoint.
void write(LogTopic topic, std::string_view text);

} // namespace logging
} // namespace jaot
