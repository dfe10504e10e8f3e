// A descriptor chooses among overloads, and the JDK's own methods can be named too.
// RUN: --method Overloads.twice(J)
// RUN: --method java.lang.Integer.signum
// CHECK: define {{.*}}i64 @"{{.*}}Overloads.twice(J)J"
// CHECK-NOT: Overloads.twice(I)I
// CHECK: define {{.*}}i32 @"{{.*}}Integer.signum(I)I"
public class Overloads {
    static int twice(int value) {
        return value * 2;
    }

    static long twice(long value) {
        return value * 2;
    }
}
