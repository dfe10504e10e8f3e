// Locals become phis with their names, and the loop has one null check and one load of the length.
// RUN: --method ArraySum.sum
// CHECK: define {{.*}}(ptr addrspace(271) %values)
// CHECK-DAG: %total = phi i32
// CHECK-DAG: %i = phi i32
// CHECK: icmp ne ptr addrspace(271) %values, null
// CHECK: %length = load i32
// CHECK-NOT: null
// CHECK: icmp ult i32 %i, %length
// CHECK-NOT: %length{{[0-9]+}} = load
// CHECK: @jaot.throwIndexOutOfBounds(i32 %i, i32 %length)
public class ArraySum {
    static int sum(int[] values) {
        int total = 0;
        for (int i = 0; i < values.length; i++) total += values[i];
        return total;
    }
}
