import java.io.IOException;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;

public class LoopbackSockets {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    static void streams() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, ANY_PORT.getAddress());
                Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
                Socket accepted = server.accept()) {
            client.getOutputStream().write("over TCP".getBytes());
            client.shutdownOutput();
            System.out.println(new String(accepted.getInputStream().readAllBytes()));
            client.setSoTimeout(10);
            client.getInputStream().read();
        } catch (SocketTimeoutException e) {
            System.out.println(e);
        }
    }

    static void selectedDatagram() throws IOException {
        try (DatagramChannel channel = DatagramChannel.open().bind(ANY_PORT); Selector selector = Selector.open()) {
            channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            channel.send(ByteBuffer.wrap(new byte[5]), channel.getLocalAddress());
            ByteBuffer received = ByteBuffer.allocate(16);
            System.out.println(selector.select() + " " + (channel.receive(received) != null) + " " + received.position());
        }
    }

    /** The library wakes a thread that is blocked in a system call with a signal. */
    static void interruptedAccept() throws Exception {
        try (ServerSocketChannel server = ServerSocketChannel.open().bind(ANY_PORT)) {
            Thread acceptor = new Thread(() -> {
                try {
                    server.accept();
                } catch (IOException e) {
                    System.out.println(e);
                }
            });
            acceptor.start();
            Thread.sleep(100);
            System.gc();
            acceptor.interrupt();
            acceptor.join();
        }
    }

    public static void main(String[] args) throws Exception {
        streams();
        selectedDatagram();
        interruptedAccept();
    }
}
