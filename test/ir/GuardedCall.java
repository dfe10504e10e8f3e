// The one loaded implementation is inlined behind a guard, and any other is still called.
// RUN: --method GuardedCall.twice
// CHECK-LABEL: define
// CHECK: icmp eq i32 {{.*}}@"method GuardedCall$Only.apply(I)I"
// CHECK-DAG: mul i32 %value, 37
// CHECK-DAG: call i32 %code(ptr nest
public class GuardedCall {
    abstract static class Step { abstract int apply(int value); }

    static class Only extends Step { int apply(int value) { return value * 37; } }

    static int twice(Step step, int value) { return 2 * step.apply(value); }
}
