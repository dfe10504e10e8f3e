// A failed check jumps straight to a handler that never looks at the exception.
// RUN: --method IgnoredException.ignore --method IgnoredException.read
// CHECK-LABEL: define {{.*}}ignore
// CHECK-NOT: {{call|invoke}}
// CHECK-LABEL: define {{.*}}read
// CHECK: invoke void @jaot.throwDivisionByZero
public class IgnoredException {
    static int ignore(int top, int bottom) {
        try {
            return top / bottom;
        } catch (ArithmeticException e) {
            return 1;
        }
    }

    static Object read(int top, int bottom) {
        try {
            return top / bottom == 0 ? null : "";
        } catch (ArithmeticException e) {
            return e;
        }
    }
}
