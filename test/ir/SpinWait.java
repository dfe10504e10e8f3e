// A spin takes time, and leaves the core to its other thread.
// RUN: --method SpinWait.await --stage asm
// CHECK: pause
public class SpinWait {
    static volatile boolean isReady;

    static void await() {
        while (!isReady) Thread.onSpinWait();
    }
}
