package dev.cairn.mpi.internal.engine.launch;

import dev.cairn.api.internal.Environment;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** The meeting point of MPJ's separate processes, on loopback: each tells it two ports, and hears those of all. */
final class PortExchange implements AutoCloseable {
    private static final int EAGER_LIMIT_BYTES = 128 << 10;

    private final int ranks;
    private final ServerSocket server;
    private final String host = InetAddress.getLoopbackAddress().getHostAddress();

    PortExchange(int ranks) throws IOException {
        this.ranks = ranks;
        server = new ServerSocket(0, ranks, InetAddress.getLoopbackAddress());
        Environment.REAL.start("cairn-port-exchange", true, this::serve);
    }

    /** The second argument of each process. */
    String settings() {
        return "#Number of Processes;" + ranks + ";#Protocol Switch Limit;" + EAGER_LIMIT_BYTES + ";#Server Name;"
                + host + ";#Server Port;" + server.getLocalPort();
    }

    /** Makes the processes that still wait here fail. */
    @Override
    public void close() {
        closeQuietly(server);
    }

    private void serve() {
        List<Socket> joined = new ArrayList<>();
        try {
            SortedMap<Integer, String> peers = new TreeMap<>();
            while (joined.size() < ranks) {
                Socket socket = server.accept();
                joined.add(socket);
                DataInputStream in = new DataInputStream(socket.getInputStream());
                in.readUTF();
                int writePort = in.readInt();
                int readPort = in.readInt();
                int rank = in.readInt();
                peers.put(rank, host + "@" + readPort + "@" + writePort + "@" + rank + "@0");
            }
            String directory = "#Peer Information;" + String.join(";", peers.values());
            for (Socket socket : joined) {
                new DataOutputStream(socket.getOutputStream()).writeUTF(directory);
            }
        } catch (IOException e) {
            if (!joined.isEmpty()) {
                System.err.println("A rank ended before all had started MPJ Express: " + e);
            }
        } finally {
            close();
            joined.forEach(PortExchange::closeQuietly);
        }
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException ignored) {
            // Nothing is left to send.
        }
    }
}
