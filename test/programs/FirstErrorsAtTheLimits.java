// options: -Xmx16m
// stress: 1000000
/** The VM first needs a class of the library when the stack or the heap has no room. */
public class FirstErrorsAtTheLimits {
    static final RuntimeException BROKEN = new IllegalStateException();

    static class Early { static int value; static { if (BROKEN != null) throw BROKEN; } }

    static int recurse() {
        try {
            return recurse();
        } catch (StackOverflowError e) {
            return Early.value;
        }
    }

    static Object[] ballast;

    static void fillHeap() {
        for (int length = 1 << 16; length > 0; length /= 16) {
            try {
                while (true) {
                    Object[] more = new Object[length];
                    more[0] = ballast;
                    ballast = more;
                }
            } catch (OutOfMemoryError e) {
                continue;
            }
        }
    }

    static void listComponents(Class<?> type) {
        try {
            type.getRecordComponents();
        } catch (OutOfMemoryError e) {
            ballast = null;
        }
    }

    public static void main(String[] args) throws Exception {
        Class.forName("FirstErrorsAtTheLimits$Early", false, FirstErrorsAtTheLimits.class.getClassLoader());
        try {
            recurse();
        } catch (LinkageError e) {
            System.out.println("survived the stack's end");
        }

        // With references resolved beforehand, the VM is the first to want memory: for the class RecordComponent.
        listComponents(Object.class);
        Class<?> record = Point.class;
        record.isRecord();
        fillHeap();
        listComponents(record);
        ballast = null;
        System.out.println("survived a full heap");
    }

    record Point(int x) {}
}
