// The fence after a constructor's final fields goes with its object, and keeps no load in a loop.
// RUN: --method FinalFieldsInLoop.sum --method FinalFieldsInLoop.make --stage lowered
// CHECK-LABEL: define {{.*}}sum
// CHECK-NOT: fence release
// CHECK: add <4 x i32>
// CHECK-NOT: fence
// CHECK-LABEL: define {{.*}}make
// CHECK: store i32 %value
// CHECK: fence release
public class FinalFieldsInLoop {
    record Box(int value) {}

    int[] values;

    int sum() {
        int sum = 0;
        for (int i = 0; i < values.length; i++) sum += new Box(values[i]).value();
        return sum;
    }

    static Box make(int value) { return new Box(value); }
}
