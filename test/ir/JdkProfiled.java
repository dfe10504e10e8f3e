// RUN: --method java.util.ArrayList.add(Ljava/lang/Object;[Ljava/lang/Object;I)V --stage ir
// Nothing has run here, so the odds of the test for a full array can only come from the JDK's profile.
// CHECK: br i1 {{.*}}, label %bci{{[0-9]+}}, label %bci{{[0-9]+}}, !prof ![[ODDS:[0-9]+]]
// CHECK: ![[ODDS]] = !{!"branch_weights", {{.*}}i32 4096
class JdkProfiled {}
