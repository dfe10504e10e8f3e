import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

class VirtualServing extends Serving {
    @Override
    ExecutorService threads() { return Executors.newVirtualThreadPerTaskExecutor(); }
}
