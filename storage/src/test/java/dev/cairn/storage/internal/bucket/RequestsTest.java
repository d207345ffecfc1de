package dev.cairn.storage.internal.bucket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.internal.Environment;
import dev.cairn.storage.internal.io.ObjectPath;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestsTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final ObjectPath OBJECT = new ObjectPath("bucket", "key");

    private Duration now = Duration.ZERO;
    private int tries;

    /** A request to a server that has answered before. Its first tries each take some time, and then lose their connection. */
    private String request(int failures, Duration each) {
        Environment clock = new Environment() {
            @Override
            public long nanoTime() {
                return now.toNanos();
            }

            @Override
            public boolean await(CompletableFuture<?> task, long nanos) {
                now = now.plusNanos(nanos);
                return false;
            }
        };
        Buckets buckets = new Buckets((ObjectClient) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ObjectClient.class}, (self, method, arguments) -> null));
        buckets.hasAnswered = true;
        return new Requests(buckets, clock, TIMEOUT, warning -> {}).get("read", OBJECT, client -> {
            if (tries++ < failures) {
                now = now.plus(each);
                throw new RequestFailure(RequestFailure.Kind.PASSING, "Connection reset");
            }
            return "answer";
        });
    }

    @Test
    void aJobThatWasSuspendedInARequestTriesAgain() {
        assertThat(request(2, Duration.ofHours(1))).isEqualTo("answer");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 12})
    void anOutageIsReportedBeforeTheTimeout(int secondsOfSilence) {
        assertThatThrownBy(() -> request(Integer.MAX_VALUE, Duration.ofSeconds(secondsOfSilence)))
                .hasMessageContaining("Connection reset");
        assertThat(now).isBetween(TIMEOUT.dividedBy(4).multipliedBy(3), TIMEOUT);
    }
}
