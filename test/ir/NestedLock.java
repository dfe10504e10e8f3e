// RUN: --method NestedLock.addTwice
// CHECK: jaot.monitorEnter
// CHECK-NOT: call{{.*}}jaot.monitorEnter
public class NestedLock {
    int total;

    synchronized void add() { total++; }

    synchronized void addTwice() {
        add();
        add();
    }
}
