// A loop over an array is vectorised and polls only between strips; one that may run for ever polls in each iteration.
// A loop that calls out keeps the address of its array in a register, where the collector will see it.
// RUN: --method LoweredLoops.sum --stage lowered
// RUN: --method LoweredLoops.collatz --stage lowered
// RUN: --method LoweredLoops.visit --stage lowered
// CHECK-LABEL: define {{.*}}LoweredLoops.sum
// CHECK-NOT: @jaot.poll
// CHECK: add <{{[0-9]+}} x i32>
// CHECK-NOT: %pollRequested
// CHECK: {{^}}strip.next{{[0-9]*}}:
// CHECK-NEXT: %pollRequested{{[0-9]*}} = load volatile
// CHECK-LABEL: define {{.*}}LoweredLoops.collatz
// CHECK: %pollRequested = load volatile
// CHECK: call preserve_mostcc void @jaot.poll()
// CHECK-LABEL: define {{.*}}LoweredLoops.visit
// CHECK: @jaot.checkStack
// CHECK: call void asm sideeffect "", "r"(ptr
public class LoweredLoops {
    static int sum(int[] values) {
        int total = 0;
        for (int value : values) total += value;
        return total;
    }

    static int collatz(long n) {
        int steps = 0;
        for (; n != 1; steps++) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        return steps;
    }

    static void visit(int[] values, int from, int count, java.util.function.IntConsumer visitor) {
        for (int i = 0; i < count; i++) visitor.accept(values[from + i]);
    }
}
