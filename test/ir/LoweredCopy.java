// RUN: --method LoweredCopy.copy --stage asm
// CHECK-NOT: movzbl
// CHECK: jaot.copyBytes
// CHECK-NOT: movzbl
public class LoweredCopy {
    static void copy(byte[] from, byte[] to, int count) { System.arraycopy(from, 0, to, 0, count); }
}
