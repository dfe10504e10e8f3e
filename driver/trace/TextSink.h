#pragma once

#include "driver/trace/Events.h"

namespace jaot::trace {

/// Prints on standard output, between what the program prints there.
class TextSink final : public Sink {
public:
  void write(const Event& event) override;
  void noteOutput(char last) override { isWithinLine_ = last != '\n'; }
  void truncate() override;

private:
  void print(std::string_view lines);

  bool isWithinLine_ = false;
  std::string thread_ = "main";
  /// The source line of the last step, until another frame runs.
  int line_ = -1;
};

} // namespace jaot::trace
