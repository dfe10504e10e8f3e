import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** A server with a thread for each connection, and its clients. */
class Serving implements Chores.Chore {
    ExecutorService threads() { return Executors.newCachedThreadPool(); }

    static long talk(Socket socket, List<String> toSay) throws IOException {
        try (socket) {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(toSay.isEmpty() ? 0 : 600_000);
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream()));
            PrintStream out = new PrintStream(socket.getOutputStream(), true);
            long heard = 0;
            for (String word : toSay) {
                out.println(word);
                heard += in.readLine().length();
            }
            if (toSay.isEmpty()) for (String line; (line = in.readLine()) != null;) out.println(line);
            return heard;
        }
    }

    public Object run() throws Exception {
        ExecutorService threads = threads();
        List<Future<Long>> talks = new ArrayList<>();
        long total = 0;
        try (ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            for (int i = 0; i < 10; i++) {
                List<String> words = Chores.words(20);
                talks.add(threads.submit(() -> talk(new Socket(server.getInetAddress(), server.getLocalPort()), words)));
                talks.add(threads.submit(() -> talk(server.accept(), List.of())));
            }
            for (Future<Long> talk : talks) total += talk.get();
        }
        threads.shutdown();
        return total;
    }
}
