import java.nio.file.Path;
import java.util.concurrent.*;
import jdk.jfr.*;
import jdk.jfr.consumer.*;

/** Gives the flight recorder something of each kind. */
public class Recorded {
    @Name("shop.Sale")
    static class Sale extends Event {
        int cents;
        String item;
        Class<?> kind;
    }
    static class Till {}

    static volatile Object sink;

    static void sell(int count) {
        for (int cents = 0; cents < count; cents++) {
            Sale sale = new Sale();
            sale.cents = cents;
            sale.item = "a rather long name of an it\u00e9m \ud83d\ude00";
            sale.kind = Till.class;
            sale.commit();
        }
    }

    static void churn() {
        for (long end = System.nanoTime() + 400_000_000; System.nanoTime() < end; )
            for (int i = 0; i < 1000; i++) sink = new long[i % 64];
    }

    static void contend() throws Exception {
        Till till = new Till();
        Thread rival = new Thread(() -> { synchronized (till) {} }, "rival");
        synchronized (till) {
            rival.start();
            while (rival.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            Thread.sleep(50);
        }
        rival.join();
    }

    /** Each further recording ends a chunk, while the texts and traces of the last are still in use. */
    static void throughInterface() throws Exception {
        for (boolean toDisk : new boolean[] {true, false})
            try (Recording recording = new Recording()) {
                recording.setToDisk(toDisk);
                recording.start();
                for (int round = 0; round < 3; round++) {
                    sell(1000);
                    if (toDisk) try (Recording other = new Recording()) { other.start(); }
                }
                recording.dump(Path.of("own.jfr"));
                System.out.println(RecordingFile.readAllEvents(Path.of("own.jfr")).stream()
                    .filter(event -> event.getEventType().getName().equals("shop.Sale"))
                    .collect(java.util.stream.Collectors.groupingBy(event -> event.getString("item").hashCode() + " "
                        + event.getClass("kind").getName() + " " + event.getThread().getJavaName() + " "
                        + event.getStackTrace().getFrames().get(0).getMethod().getName(),
                        java.util.stream.Collectors.summingInt(event -> event.getInt("cents")))));
            }
        try (RecordingStream stream = new RecordingStream()) {
            CountDownLatch seen = new CountDownLatch(3);
            stream.onEvent("shop.Sale", event -> seen.countDown());
            stream.startAsync();
            sell(3);
            System.out.println("streamed " + seen.await(1, TimeUnit.MINUTES));
        }
    }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("interface")) {
            throughInterface();
            return;
        }
        sell(1);
        System.out.println("ready");
        if (args[0].equals("wait")) System.in.read();
        sell(10);
        churn();
        contend();
        System.gc();
        System.out.println("done");
        System.in.readAllBytes();
    }
}
