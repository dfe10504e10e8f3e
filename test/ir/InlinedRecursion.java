// A small recursive method is inlined into itself, so that only every fourth level makes a call.
// RUN: --method InlinedRecursion.power
// CHECK-LABEL: define
// CHECK: call i32 %code
// CHECK-NOT: call i32 %code
// CHECK-COUNT-4: mul i32 37
// CHECK-NOT: mul i32 37
public class InlinedRecursion {
    static int power(int n) { return n == 0 ? 1 : 37 * power(n - 1); }
}
