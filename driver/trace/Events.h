// What a trace consists of: see docs/inspection.md. All text here is fit to be shown.
#pragma once

#include "frontend/support/Support.h"

#include <vector>

namespace jaot::trace {

struct ShownSlot {
  std::string_view kind;
  std::string value, name;
};

/// A frame before an instruction.
struct Step {
  unsigned offset = 0;
  /// Negative if unknown.
  int line = -1;
  std::string instruction;
  std::vector<ShownSlot> locals, stack;
};

struct Event {
  std::string_view kind;
  std::string thread;
  /// The traced frames of the thread, with the one that the event is about.
  size_t depth = 0;
  /// That frame's method.
  std::string method;
  /// A step has `step`, and any other event has `text`.
  std::string text;
  std::optional<Step> step;
};

/// Calls never overlap. The process may end after any of them, so a sink must not buffer.
class Sink {
public:
  virtual void write(const Event& event) = 0;
  /// The program is about to print something that ends in this byte.
  virtual void noteOutput(char) {}
  /// The limit on steps is reached, and the program goes on untraced.
  virtual void truncate() = 0;

protected:
  ~Sink() = default;
};

} // namespace jaot::trace
