// -XX:+StressWithdrawal: withdraws running code at random, to find faults in deoptimisation.
#pragma once

namespace jaot::withdrawalStress {

/// Starts a thread that picks among the frames of all threads, saved code's too.
void start();
/// Picks among the caller's frames. The JIT's code calls it before each test of its flag.
void perturb();

} // namespace jaot::withdrawalStress
