// A call in a try block is an invoke, and the handler's class is tested inline.
// RUN: --method LocalHandler.parse
// CHECK-LABEL: define
// CHECK-DAG: invoke i32
// CHECK-DAG: landingpad token
// CHECK-DAG: icmp eq i32 {{.*}}@"class java.lang.NumberFormatException"
// CHECK-DAG: @jaot.throwException
public class LocalHandler {
    static int parse(String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            return -1;
        }
    }
}
