package dev.cairn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class UsageTest {
    @Test
    void helpGivesTheExitCodes() {
        assertThat(Run.cairn("--help").exits(0).out()).contains("Usage: cairn", "bad usage");
        assertThat(Run.cairn().exits(2).err()).contains("Usage: cairn");
    }

    @Test
    void aWrongArgumentIsOneLineOfText() {
        assertThat(Run.cairn("no\033[2J\nsuch").refusal(2)).contains("no\\u001b[2J\\nsuch", "cairn --help");
    }

    @Test
    void aSignedAddressIsRefusedAndNotRepeated() {
        for (String address :
                List.of("https://127.0.0.1/b/k?X-Amz-Signature=SECRET", "s3://b/k?AWSAccessKeyId=a&Signature=SECRET")) {
            Run run = Run.cairn("verify", address);
            assertThat(run.exit()).isNotZero();
            assertThat(run.err()).contains("signed address").doesNotContain("SECRET");
        }
    }
}
