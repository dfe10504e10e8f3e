import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;

public class Locks implements LongSupplier {
    private final ReentrantLock lock = new ReentrantLock();
    private long total;

    private synchronized void add(int amount) { total += amount; }

    @Override
    public long getAsLong() {
        total = 0;
        AtomicLong counter = new AtomicLong();
        ConcurrentHashMap<Integer, Integer> counts = new ConcurrentHashMap<>();
        for (int i = 0; i < 100_000; i++) {
            synchronized (this) {
                add(i);
            }
            lock.lock();
            try {
                total += new StringBuffer().append('#').append(i).length();
            } finally {
                lock.unlock();
            }
            counter.addAndGet(counts.merge(i % 100, 1, Integer::sum));
        }
        return total + counter.get();
    }
}
