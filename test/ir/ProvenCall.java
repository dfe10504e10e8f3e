// A method with one loaded implementation is inlined with no guard. Only a receiver that may be newer than the call
// needs the test for withdrawal.
// RUN: --method ProvenCall.onArgument --method ProvenCall.onField
// CHECK-LABEL: define {{.*}}onArgument
// CHECK-NOT: {{isWithdrawn|@"method|@"class}}
// CHECK: mul i32 %value, 37
// CHECK-LABEL: define {{.*}}onField
// CHECK: call i1 @jaot.isWithdrawnFor(
// CHECK-NOT: @"method
// CHECK: mul i32 %value, 37
// CHECK: @jaot.resumeInInterpreter
public class ProvenCall {
    abstract static class Step { abstract int apply(int value); }

    static class Only extends Step { int apply(int value) { return value * 37; } }

    Step step;

    static int onArgument(Step step, int value) { return 2 * step.apply(value); }

    int onField(int value) { return 2 * step.apply(value); }
}
