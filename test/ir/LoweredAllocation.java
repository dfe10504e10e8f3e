// Allocation bumps the thread's pointer inline, and only a store of a reference other than null marks a card.
// A new object needs no mark, unless the runtime has made it.
// RUN: --method LoweredAllocation.prepend --stage lowered
// RUN: --method LoweredAllocation.link --stage lowered
// RUN: --method LoweredAllocation.cut --stage lowered
// CHECK-LABEL: define {{.*}}LoweredAllocation.prepend
// CHECK-NOT: {{addrspacecast|call .*@jaot.newInstance|@jaot.checkStack}}
// CHECK: %top = load ptr, ptr addrspace(256)
// CHECK: call {{.*}}@jaot.allocateInstance
// CHECK: %card = lshr i64 {{.*}}, 9
// CHECK: store i8 1
// CHECK: %new = phi
// CHECK-NOT: %card
// CHECK-LABEL: define {{.*}}LoweredAllocation.link
// CHECK: %card = lshr i64 {{.*}}, 9
// CHECK: store i8 1
// CHECK-LABEL: define {{.*}}LoweredAllocation.cut
// CHECK-NOT: %card
// CHECK: ret void
public class LoweredAllocation {
    LoweredAllocation next;

    LoweredAllocation prepend() {
        LoweredAllocation first = new LoweredAllocation();
        first.next = this;
        return first;
    }

    void link(LoweredAllocation other) {
        next = other;
    }

    void cut() {
        next = null;
    }
}
