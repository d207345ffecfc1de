package dev.cairn.cli.support;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar on standard error. It appears only on a terminal and once the work has lasted a while, and leaves no trace. */
public final class Bar implements AutoCloseable {
    private static final int WIDTH = 78;
    private static final int TASK_CHARS = 28;
    private static final long MIB = 1 << 20;
    private static final long PATIENCE_NANOS = errorsGoToTerminal() ? 300_000_000 : Long.MAX_VALUE;

    private final String task;
    private final PrintWriter err;
    private final long patienceNanos;
    private final long start = System.nanoTime();
    private @Nullable ProgressBar bar;
    private boolean closed;

    Bar(String task, PrintWriter err) {
        this(task, err, PATIENCE_NANOS);
    }

    Bar(String task, PrintWriter err, long patienceNanos) {
        this.patienceNanos = patienceNanos;
        String safe = Text.safe(task);
        this.task = safe.substring(0, Math.min(safe.length(), TASK_CHARS));
        this.err = err;
    }

    /** Tells how far the work is, in bytes. */
    public void update(long bytesDone, long bytesTotal) {
        if (bar == null && System.nanoTime() - start >= patienceNanos) {
            bar = new ProgressBarBuilder()
                    .setTaskName(task)
                    .setInitialMax(bytesTotal)
                    .startsFrom(bytesDone, Duration.ofNanos(System.nanoTime() - start))
                    .setUnit(" MiB", MIB)
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(200)
                    .hideEta()
                    .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
                    .build();
        }
        if (bar != null) {
            bar.maxHint(bytesTotal).stepTo(bytesDone);
        }
    }

    private synchronized void draw(String line) {
        if (!closed) {
            err.print("\r" + line);
            err.flush();
        }
    }

    @Override
    public void close() {
        if (bar != null) {
            synchronized (this) {
                draw(" ".repeat(WIDTH) + "\r");
                closed = true;
            }
            bar.close();
        }
    }

    /** Java can only tell whether input and output are a terminal, so Linux is asked first. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean errorsGoToTerminal() {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException | UnsupportedOperationException e) {
            return System.console() != null;
        }
    }
}
