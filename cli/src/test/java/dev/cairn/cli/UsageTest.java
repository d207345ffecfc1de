package dev.cairn.cli;

import static org.assertj.core.api.Assertions.assertThat;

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
}
