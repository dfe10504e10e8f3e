import java.lang.management.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.*;

public class ManagementBeans {
    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(bean -> bean.getCollectionCount()).sum();
    }

    static void memory() {
        long before = collections();
        System.gc();
        System.out.println("collected " + (collections() > before));
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        System.out.println("heap " + (heap.getUsed() > 0) + " " + (heap.getMax() == Runtime.getRuntime().maxMemory()));
        System.out.println("pools " + ManagementFactory.getMemoryPoolMXBeans().stream()
                .allMatch(pool -> pool.getMemoryManagerNames().length > 0 && pool.getPeakUsage() != null));
    }

    static Thread daemon(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void meet(CountDownLatch latch) {
        latch.countDown();
        while (latch.getCount() > 0) Thread.yield();
    }

    static void contention(ThreadMXBean threads) throws InterruptedException {
        long self = Thread.currentThread().getId();
        System.out.println("untimed " + threads.getThreadInfo(self).getWaitedTime());
        threads.setThreadContentionMonitoringEnabled(true);
        Object monitor = new Object();
        synchronized (monitor) {
            Thread contender = daemon("contender", () -> {
                synchronized (monitor) {}
            });
            while (contender.getState() != Thread.State.BLOCKED) Thread.yield();
            Thread.sleep(60);
            ThreadInfo info = threads.getThreadInfo(contender.getId());
            System.out.println("blocked " + (info.getBlockedTime() >= 20) + ", waited " + info.getWaitedTime());
        }
        System.out.println("slept " + (threads.getThreadInfo(self).getWaitedTime() >= 50));
    }

    static void deadlock(ThreadMXBean threads) throws InterruptedException {
        System.out.println("deadlocked " + threads.findDeadlockedThreads());
        Object monitor = new Object();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch holding = new CountDownLatch(2);
        Thread first = daemon("first", () -> {
            synchronized (monitor) {
                meet(holding);
                lock.lock();
            }
        });
        Thread second = daemon("second", () -> {
            lock.lock();
            meet(holding);
            synchronized (monitor) {
                lock.unlock();
            }
        });
        while (threads.findDeadlockedThreads() == null) Thread.sleep(5);
        System.out.println(threads.findDeadlockedThreads().length + " " + threads.findMonitorDeadlockedThreads());
        for (ThreadInfo info : threads.getThreadInfo(new long[] {first.getId(), second.getId()}, 1)) {
            System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName()
                    + " of " + info.getLockOwnerName() + " " + info.getStackTrace().length);
        }
        System.out.println("cpu " + (threads.getThreadCpuTime(first.getId()) > 0) + " " + threads.getThreadCpuTime(1 << 30));
    }

    /** Every attribute must give a value, or say that it is not supported. */
    static void readEverything() throws JMException {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName name : server.queryNames(null, null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException)) throw e;
                }
            }
        }
        System.out.println(server.getAttribute(new ObjectName("java.lang:type=OperatingSystem"), "Name"));
    }

    public static void main(String[] args) throws Exception {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println("pid " + (runtime.getPid() == ProcessHandle.current().pid()));
        System.out.println("started " + (runtime.getStartTime() <= System.currentTimeMillis()));
        System.out.println("classes " + (ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 100));
        memory();
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        deadlock(threads);
        System.out.println("threads " + (threads.getThreadCount() - threads.getDaemonThreadCount()) + " "
                + (threads.getPeakThreadCount() >= 3) + " " + (threads.dumpAllThreads(false, false).length >= 3));
        readEverything();
        contention(threads);
    }
}
