package dev.cairn.s3;

import dev.cairn.testkit.S3Server;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An HTTP proxy on loopback in front of one server, which can delay, refuse and cut off requests. Each connection carries one. */
final class FaultyProxy implements AutoCloseable {
    enum Fault {
        NONE,
        THROTTLE,
        SERVER_ERROR,
        DROP_REQUEST,
        DROP_REPLY,
        CUT_REPLY,
        CHANGE_BODY,
        HIDE_CHECKSUM,
        NO_SUCH_KEY,
        NOT_IMPLEMENTED,
        DENY
    }

    private static final Map<Fault, Map.Entry<Integer, String>> REFUSALS = Map.of(
            Fault.THROTTLE,
            Map.entry(503, "SlowDown"),
            Fault.SERVER_ERROR,
            Map.entry(500, "InternalError"),
            Fault.NO_SUCH_KEY,
            Map.entry(404, "NoSuchKey"),
            Fault.NOT_IMPLEMENTED,
            Map.entry(501, "NotImplemented"),
            Fault.DENY,
            Map.entry(403, "AccessDenied"));
    private static final Pattern LENGTH = Pattern.compile("(?im)^content-length: *(\\d+)");

    private final ServerSocket listener = new ServerSocket(0, 256, InetAddress.getLoopbackAddress());
    private final int serverPort;

    /** Takes a request's first line. */
    volatile Function<String, Fault> faults = request -> Fault.NONE;

    volatile long delayMillis;

    /** The first line and the headers of each request. */
    final List<String> heads = new CopyOnWriteArrayList<>();

    FaultyProxy(URI server) throws IOException {
        serverPort = server.getPort();
        inBackground(() -> {
            while (true) {
                Socket client = listener.accept();
                inBackground(() -> serve(client));
            }
        });
    }

    URI endpoint() {
        return URI.create("http://127.0.0.1:" + listener.getLocalPort());
    }

    static boolean isCompletion(String request) {
        return request.startsWith("POST") && request.contains("/checkpoint-") && request.contains("uploadId=");
    }

    private static void inBackground(Callable<?> work) {
        // Either end may close its socket at any time, and what that throws is of no interest.
        Thread thread = new Thread(new FutureTask<>(work));
        thread.setDaemon(true);
        thread.start();
    }

    private Fault serve(Socket client) throws IOException, InterruptedException {
        try (client) {
            InputStream in = new BufferedInputStream(client.getInputStream());
            OutputStream out = client.getOutputStream();
            String head = readHead(in);
            heads.add(head);
            Fault fault = faults.apply(head.lines().findFirst().orElseThrow());
            Thread.sleep(delayMillis);
            if (fault == Fault.DROP_REQUEST) {
                return fault;
            }
            if (head.contains("100-continue")) {
                out.write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(StandardCharsets.ISO_8859_1));
            }
            Matcher length = LENGTH.matcher(head);
            long bodyBytes = length.find() ? Long.parseLong(length.group(1)) : 0;
            if (REFUSALS.containsKey(fault)) {
                in.skipNBytes(bodyBytes);
                // Like some servers, it repeats the request's credentials.
                String body = "<Error><Code>" + REFUSALS.get(fault).getValue() + "</Code><Message>"
                        + S3Server.ACCESS_KEY + "</Message></Error>";
                out.write(("HTTP/1.1 " + REFUSALS.get(fault).getKey() + " No\r\nConnection: close\r\nContent-Length: "
                                + body.length() + "\r\n\r\n" + body)
                        .getBytes(StandardCharsets.ISO_8859_1));
            } else {
                forward(head, bodyBytes, in, out, fault);
            }
            return fault;
        }
    }

    private void forward(String head, long bodyBytes, InputStream in, OutputStream out, Fault fault)
            throws IOException {
        try (Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
            server.setTcpNoDelay(true);
            server.getOutputStream()
                    .write((head.replaceAll("(?im)^(connection|expect):.*\r\n", "")
                                            .stripTrailing() + "\r\nConnection: close\r\n\r\n")
                            .getBytes(StandardCharsets.ISO_8859_1));
            long left = bodyBytes;
            if (fault == Fault.CHANGE_BODY) {
                copy(in, server.getOutputStream(), bodyBytes / 2);
                server.getOutputStream().write(in.read() ^ 1);
                left -= bodyBytes / 2 + 1;
            }
            copy(in, server.getOutputStream(), left);
            if (fault == Fault.NONE || fault == Fault.CHANGE_BODY) {
                copy(server.getInputStream(), out, Long.MAX_VALUE);
            } else if (fault == Fault.HIDE_CHECKSUM) {
                String reply = new String(server.getInputStream().readAllBytes(), StandardCharsets.ISO_8859_1);
                out.write(reply.replaceAll("(?im)^x-amz-checksum.*\r\n", "").getBytes(StandardCharsets.ISO_8859_1));
            } else {
                byte[] reply = server.getInputStream().readAllBytes();
                out.write(reply, 0, fault == Fault.CUT_REPLY ? reply.length - 9 : 0);
            }
        }
    }

    private static void copy(InputStream in, OutputStream out, long most) throws IOException {
        byte[] step = new byte[1 << 17];
        for (long left = most; left > 0; ) {
            int count = in.read(step, 0, (int) Math.min(step.length, left));
            if (count < 0) {
                return;
            }
            out.write(step, 0, count);
            left -= count;
        }
    }

    private static String readHead(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", Math.max(0, head.length() - 4)) < 0) {
            int next = in.read();
            if (next < 0) {
                throw new EOFException();
            }
            head.append((char) next);
        }
        return head.toString();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
