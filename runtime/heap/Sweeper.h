// Frees what a cycle of marking has not reached, a little at a time, while the program runs.
#pragma once

#include "runtime/heap/Evacuation.h"

namespace jaot::heap {

class Sweeper {
public:
  /// In the pause that ends the marking. From then on the dead objects are in no bitmap, and only take up room.
  Sweeper();

  /// False once all is swept.
  bool sweepSome();
  std::vector<evacuation::Candidate> takeCandidates() { return std::move(candidates_); }

private:
  void sweepBlock(uintptr_t start);

  uintptr_t next_ = reservation::bottom();
  const uintptr_t end_ = blocks::end();
  std::vector<evacuation::Candidate> candidates_;
};

} // namespace jaot::heap
