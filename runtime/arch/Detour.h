// Getting past an instruction whose operand in memory cannot be reached.
#pragma once

namespace jaot::processor {

/// Runs a copy of the instruction on zeroed memory instead. Only skipping it would leave in its result a value that
/// the compiler has proved impossible. One of these serves one thread.
class Detour {
public:
  /// In the handler of the fault, given its context. False if the instruction cannot be got past.
  bool take(void* signalContext);
  /// Gives back the memory that `take` mapped.
  void release();

private:
  struct Pages;
  Pages* pages_ = nullptr;
};

} // namespace jaot::processor
