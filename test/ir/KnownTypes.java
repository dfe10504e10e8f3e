// What instanceof and new have established is not checked again, and settles virtual calls.
// RUN: --method KnownTypes.tested
// RUN: --method KnownTypes.made
// CHECK-LABEL: define {{.*}}KnownTypes.tested
// CHECK-NOT: @jaot.throw
// CHECK: %size = load
// CHECK-NOT: @jaot.throw
// CHECK-LABEL: define {{.*}}KnownTypes.made
// CHECK-NOT: nest
// CHECK: ret i32 4
public class KnownTypes {
    int size;

    int sides() { return 0; }

    static class Square extends KnownTypes { int sides() { return 4; } }

    static int tested(Object object) { return object instanceof KnownTypes ? ((KnownTypes) object).size : 0; }

    static int made() {
        KnownTypes shape = new Square();
        return shape.sides();
    }
}
