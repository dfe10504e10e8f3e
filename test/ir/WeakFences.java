// A fence that needs no instruction still keeps plain loads on their side of it in machine code.
// RUN: --method WeakFences.difference --stage asm
// CHECK: WeakFences.version
// CHECK-DAG: WeakFences.left
// CHECK-DAG: WeakFences.right
// CHECK: WeakFences.version
import java.lang.invoke.VarHandle;

public class WeakFences {
    int version, left, right;

    int difference() {
        int before = version;
        VarHandle.loadLoadFence();
        int a = left, b = right;
        VarHandle.loadLoadFence();
        return before != version || (before & 1) != 0 ? 0 : a - b;
    }
}
