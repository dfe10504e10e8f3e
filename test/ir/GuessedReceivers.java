// Without a profile, a receiver is guessed from its field's initialiser or its interface, behind a guard.
// RUN: --method GuessedReceivers.area --method GuessedReceivers.count
// CHECK-LABEL: define {{.*}}area
// CHECK: icmp eq i32 {{.*}}@"class GuessedReceivers$Square"
// CHECK-DAG: mul i32 %side, 37
// CHECK-DAG: call i32 %code
// CHECK-LABEL: define {{.*}}count
// CHECK: icmp eq i32 {{.*}}@"class java.util.ArrayList"
// CHECK: %size = load
public class GuessedReceivers {
    interface Shape { int area(int side); }

    static class Round implements Shape { public int area(int side) { return side * 29; } }

    static class Square implements Shape { public int area(int side) { return side * 37; } }

    Shape shape = new Square();

    int area(int side) { return shape.area(side); }

    static int count(java.util.List<?> list) { return list.size(); }
}
