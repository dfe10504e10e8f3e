// Library methods that LLVM has instructions for leave no call.
// RUN: --method NumberIntrinsics.mix
// CHECK-LABEL: define
// CHECK-NOT: nest
// CHECK: @llvm.sqrt.f64
// CHECK-NEXT: bitcast double
// CHECK-NEXT: @llvm.ctpop.i64
// CHECK-NOT: nest
// CHECK: ret i32
public class NumberIntrinsics {
    static int mix(double value) { return Long.bitCount(Double.doubleToRawLongBits(Math.sqrt(value))); }
}
