import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

public class ScopesAndDumps {
    static final ScopedValue<Integer> NUMBER = ScopedValue.newInstance();

    static void parkForDump() {
        while (true) LockSupport.park(NUMBER);
    }

    public static void main(String[] arguments) throws Exception {
        AtomicLong total = new AtomicLong();
        Thread[] threads = IntStream.range(0, 200).mapToObj(number -> Thread.startVirtualThread(() ->
                ScopedValue.where(NUMBER, number).run(() -> {
                    for (int i = 0; i < 50; i++) {
                        total.addAndGet(NUMBER.get() + ScopedValue.where(NUMBER, 7).call(NUMBER::get));
                        Thread.yield();
                    }
                }))).toArray(Thread[]::new);
        for (Thread thread : threads) thread.join();
        System.out.println(total + " " + NUMBER.isBound());

        Thread parked = Thread.ofVirtual().name("to be dumped").start(ScopesAndDumps::parkForDump);
        while (parked.getState() != Thread.State.WAITING) Thread.sleep(1);
        Path dump = Path.of("threads.txt").toAbsolutePath();
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .dumpThreads(dump.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        String text = Files.readString(dump);
        for (String expected : new String[] {"\"to be dumped\" virtual WAITING", "\"main\" RUNNABLE",
                "ScopesAndDumps.parkForDump(", "parking to wait for <java.lang.ScopedValue"})
            System.out.println(text.contains(expected));
    }
}
