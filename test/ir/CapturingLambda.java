// A linked lambda's method handles fold away, leaving the allocation and the store of what it captures.
// RUN: --method CapturingLambda.adder
// CHECK-LABEL: define
// CHECK-NOT: nest
// CHECK: @jaot.newInstance(ptr @"class CapturingLambda$$Lambda"
// CHECK-NOT: nest
// CHECK: store atomic i32 %amount
// CHECK-NOT: nest
// CHECK: ret ptr addrspace(271)
public class CapturingLambda {
    static java.util.function.IntUnaryOperator adder(int amount) { return value -> value + amount; }
}
