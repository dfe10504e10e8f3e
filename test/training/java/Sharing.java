import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

class Sharing implements Chores.Chore {
    static final ThreadLocal<StringBuilder> SCRATCH = ThreadLocal.withInitial(StringBuilder::new);

    final Map<String, AtomicInteger> counts = new ConcurrentHashMap<>();
    final Map<Integer, String> ordered = new ConcurrentSkipListMap<>();
    final Queue<String> pending = new ConcurrentLinkedQueue<>();
    final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    final AtomicLong length = new AtomicLong();
    final AtomicReference<String> last = new AtomicReference<>();
    final LongAdder handled = new LongAdder();
    final Lock lock = new ReentrantLock();
    final ReadWriteLock table = new ReentrantReadWriteLock();
    final Semaphore permits = new Semaphore(2);

    void handle(String word) throws InterruptedException {
        permits.acquire();
        counts.computeIfAbsent(word, key -> new AtomicInteger()).incrementAndGet();
        if (counts.get(word) != null && word.length() > 8) counts.put(word + "s", new AtomicInteger());
        counts.remove(word + "s");
        ordered.put(word.hashCode() % 100, word);
        pending.offer(word);
        length.addAndGet(pending.poll().length());
        last.compareAndSet(last.get(), word);
        SCRATCH.get().append(word).setLength(0);
        for (Lock each : List.of(lock, word.length() == 1 ? table.writeLock() : table.readLock())) {
            each.lock();
            for (Runnable listener : listeners) listener.run();
            each.unlock();
        }
        permits.release();
    }

    long runOn(ExecutorService pool, BlockingQueue<String> queue) throws Exception {
        List<String> words = Chores.words(300);
        CountDownLatch done = new CountDownLatch(words.size());
        Future<?> producer = pool.submit(() -> {
            for (String word : words) queue.put(word);
            return null;
        });
        List<CompletableFuture<Integer>> lengths = new ArrayList<>();
        for (int left = words.size(); left > 0; left--) {
            String word = left % 2 == 0 ? queue.take() : queue.poll(1, TimeUnit.HOURS);
            pool.submit(() -> {
                handle(word);
                done.countDown();
                return word;
            });
            if (left % 4 == 0) lengths.add(CompletableFuture.supplyAsync(word::trim, pool).thenApply(String::length));
        }
        producer.get();
        done.await();
        long total = 0;
        for (CompletableFuture<Integer> each : lengths) total += each.join();
        for (Map.Entry<String, AtomicInteger> entry : counts.entrySet()) total += entry.getValue().get();
        pool.shutdown();
        return pool.awaitTermination(1, TimeUnit.HOURS) ? total : 0;
    }

    public Object run() throws Exception {
        listeners.add(handled::increment);
        ScheduledExecutorService timer = Executors.newScheduledThreadPool(1);
        timer.schedule(handled::increment, 1, TimeUnit.MILLISECONDS).get();
        timer.shutdown();
        Thread thread = new Thread(listeners.get(0));
        thread.start();
        thread.join();
        return runOn(Executors.newFixedThreadPool(4), new ArrayBlockingQueue<>(16))
                + runOn(Executors.newCachedThreadPool(), new LinkedBlockingQueue<>()) + runOn(new ForkJoinPool(3), new SynchronousQueue<>());
    }
}
