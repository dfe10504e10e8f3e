import java.io.IOException;
import java.io.OutputStream;

public class ChildProcess {
    public static void main(String[] args) throws Exception {
        ProcessBuilder builder = new ProcessBuilder("/bin/sh", "-c", "read line; echo \"$GREETING $line\"; exit 3");
        builder.environment().put("GREETING", "hello");
        Process child = builder.start();
        System.out.println(child.toHandle().parent().orElseThrow().equals(ProcessHandle.current()));
        try (OutputStream in = child.getOutputStream()) {
            in.write("child\n".getBytes());
        }
        System.out.print(new String(child.getInputStream().readAllBytes()));
        System.out.println(child.waitFor());

        Process sleeper = new ProcessBuilder("/bin/sleep", "60").start();
        sleeper.toHandle().destroy();
        System.out.println(sleeper.waitFor());

        try {
            new ProcessBuilder("/no/such/program").start();
        } catch (IOException e) {
            System.out.println(e.getMessage());
        }
    }
}
