// RUN: --stage optimized --method LockOfNewObject.count
// CHECK-NOT: cmpxchg
// CHECK: ret i32
// CHECK-NOT: cmpxchg
public class LockOfNewObject {
    int total;

    synchronized void add(int amount) { total += amount; }

    static int count(int amount) {
        LockOfNewObject counter = new LockOfNewObject();
        counter.add(amount);
        counter.add(1);
        return counter.total;
    }
}
