import java.util.concurrent.SynchronousQueue;
import sun.misc.Signal;
import sun.misc.SignalHandler;

public class SignalHandlers {
    public static void main(String[] args) throws Exception {
        SynchronousQueue<String> seen = new SynchronousQueue<>();
        SignalHandler handler = signal -> {
            while (!seen.offer(signal + " in " + Thread.currentThread().getName())) Thread.yield();
        };
        Signal user = new Signal("USR1");
        System.out.println(Signal.handle(user, handler) == SignalHandler.SIG_DFL);
        for (int i = 0; i < 2; i++) {
            Signal.raise(user);
            System.out.println(seen.take());
        }
        System.out.println(Signal.handle(user, SignalHandler.SIG_IGN) == handler);

        for (String name : new String[] {"KILL", "SEGV", "QUIT", "NONE", "IO", "WINCH", "CHLD"}) {
            try {
                Signal signal = new Signal(name);
                Signal.handle(signal, SignalHandler.SIG_DFL);
                System.out.println(name + " is " + signal.getNumber());
            } catch (IllegalArgumentException e) {
                System.out.println(e);
            }
        }

        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Signal.raise(new Signal("TERM"));
        Thread.sleep(Long.MAX_VALUE);
    }
}
