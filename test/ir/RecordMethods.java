// The handles behind a record's methods fold away in a build, although they have never run.
// RUN: --method RecordMethods$Pair.equals --method RecordMethods$Pair.hashCode --stage optimized
// CHECK-LABEL: define {{.*}}equals
// CHECK-NOT: @"method
// CHECK-LABEL: define {{.*}}hashCode
// CHECK-NOT: @"method
// CHECK: mul i32 {{.*}}, 31
// CHECK-NOT: @"method
public class RecordMethods {
    record Pair(int first, long second) {}
}
