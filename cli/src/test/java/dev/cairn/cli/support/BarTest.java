package dev.cairn.cli.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class BarTest {
    /** The bar is drawn on a thread that swallows failures, so only its output shows that it works. */
    @Test
    void drawsAndThenClearsItsLine() throws InterruptedException {
        CountDownLatch drawn = new CountDownLatch(1);
        StringWriter screen = new StringWriter() {
            @Override
            public void flush() {
                drawn.countDown();
            }
        };
        try (Bar bar = new Bar("a\033b", new PrintWriter(screen), 0)) {
            bar.update(1 << 20, 4 << 20);
            assertThat(drawn.await(1, TimeUnit.MINUTES)).isTrue();
        }
        assertThat(screen.toString()).contains("a\\u001bb", "25%", "1/4 MiB").endsWith("  \r");
    }
}
