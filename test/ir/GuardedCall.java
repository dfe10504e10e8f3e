// A run may load more of the library, so saved code assumes nothing about its types. The one loaded implementation is
// inlined behind a guard, and any other is still called.
// RUN: --method GuardedCall.twice
// CHECK-LABEL: define
// CHECK: icmp eq i32 {{.*}}@"method GuardedCall$Only.applyAsInt(J)I"
// CHECK-DAG: mul i64 %value, 37
// CHECK-DAG: call i32 %code(ptr nest
import java.util.function.LongToIntFunction;

public class GuardedCall {
    static class Only implements LongToIntFunction { public int applyAsInt(long value) { return (int) (value * 37); } }

    static int twice(LongToIntFunction step, long value) { return 2 * step.applyAsInt(value); }
}
