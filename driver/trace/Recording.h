#pragma once

#include "driver/trace/Events.h"

namespace jaot::trace {

/// A trace as JSON. A child process writes it, and its parent completes it, however the child ends.
class Recording final : public Sink {
public:
  /// Lives as long as the process, in memory that children share.
  static Checked<Recording*> create();

  /// In the child: from now on, what it writes to standard output and error becomes events.
  void captureOutput() const;
  void write(const Event& event) override;
  void truncate() override { isTruncated_ = true; }
  bool isTruncated() const { return isTruncated_; }

  /// In the parent: copies to its standard output what the child has printed since the last call.
  void echoOutput();

  /// In the parent, when the child has ended.
  Checked<std::string> document(int exitStatus);

private:
  void recordOutput(std::string_view thread, size_t depth);
  void append(const std::string& event);

  /// Files in memory.
  int events_ = -1, output_ = -1;
  /// How much of the first file holds whole events, and how much of the second has been turned into events.
  size_t eventBytes_ = 0, outputBytes_ = 0;
  /// And how much of the second has been echoed.
  size_t echoedBytes_ = 0;
  uint64_t steps_ = 0;
  bool isTruncated_ = false;
};

} // namespace jaot::trace
