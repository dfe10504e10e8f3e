import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.LongAdder;

/** Virtual threads and foreign functions. The arguments are a task and how much of it to do. */
public class Features {
    static final LongAdder TOTAL = new LongAdder();

    interface Task {
        void run() throws Exception;
    }

    static void start(ExecutorService threads, Task task) {
        threads.submit(() -> {
            task.run();
            return null;
        });
    }

    static void sleep(ExecutorService threads, int count) {
        for (int i = 0; i < count; i++)
            start(threads, () -> {
                Thread.sleep(Duration.ofSeconds(1).multipliedBy(count).dividedBy(100_000));
                TOTAL.increment();
            });
    }

    static void handOff(ExecutorService threads, int count) {
        SynchronousQueue<Integer> queue = new SynchronousQueue<>();
        start(threads, () -> {
            for (int i = 0; i < count; i++) queue.put(i);
        });
        start(threads, () -> {
            for (int i = 0; i < count; i++) TOTAL.add(queue.take());
        });
    }

    static void serve(ExecutorService threads, int connections) throws IOException {
        try (ServerSocket server = new ServerSocket(0, connections, InetAddress.getLoopbackAddress())) {
            for (int i = 0; i < connections; i++) {
                Socket client = new Socket(server.getInetAddress(), server.getLocalPort()), served = server.accept();
                start(threads, () -> {
                    try (served) {
                        for (int asked; (asked = served.getInputStream().read()) >= 0;) served.getOutputStream().write(asked + 1);
                    }
                });
                start(threads, () -> {
                    try (client) {
                        for (int round = 0; round < 250; round++) {
                            client.getOutputStream().write(round);
                            TOTAL.add(client.getInputStream().read());
                        }
                    }
                });
            }
        }
    }

    static class Downcalls {
        static final MethodHandle ABS = Linker.nativeLinker().downcallHandle(
                Linker.nativeLinker().defaultLookup().findOrThrow("abs"),
                FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT));

        static void run(int count) throws Throwable {
            long total = 0;
            for (int i = 0; i < count; i++) total += (int) ABS.invokeExact(-i);
            TOTAL.add(total);
        }
    }

    public static void main(String[] arguments) throws Throwable {
        int count = Integer.parseInt(arguments[1]);
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            switch (arguments[0]) {
                case "sleep" -> sleep(threads, count);
                case "hand-off" -> handOff(threads, count);
                case "serve" -> serve(threads, count);
                default -> Downcalls.run(count);
            }
        }
        System.out.println(TOTAL);
    }
}
