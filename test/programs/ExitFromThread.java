/** System.exit in another thread runs the hooks, and a hook's halt chooses the status. */
public class ExitFromThread {
    public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            System.out.println("hook");
            Runtime.getRuntime().halt(7);
        }));
        new Thread(() -> System.exit(3)).start();
        try {
            Thread.sleep(Long.MAX_VALUE);
        } finally {
            System.out.println("main went on");
        }
    }
}
