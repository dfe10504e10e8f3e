// An object that only an exit needs is made at that exit.
// RUN: --method SunkAllocation.sum --stage optimized
// CHECK-LABEL: define
// CHECK-NOT: @jaot.newInstance
// CHECK: @jaot.rematerialize(ptr {{.*}}@"class SunkAllocation$Total")
// CHECK-NOT: @jaot.newInstance
// CHECK: @jaot.resumeInInterpreter
public class SunkAllocation {
    static class Item { int weight() { return 3; } }

    static final class Total { long value; }

    static long sum(Item[] items) {
        Total total = new Total();
        for (Item item : items) total.value += item.weight();
        return total.value;
    }
}
