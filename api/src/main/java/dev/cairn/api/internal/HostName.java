package dev.cairn.api.internal;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** The name of this host, found without DNS, which can hang just when an error must be reported. */
public final class HostName {
    private static final String LOCAL = find();

    private HostName() {}

    public static String local() {
        return LOCAL;
    }

    private static String find() {
        try {
            return read(new FileInputStream("/proc/sys/kernel/hostname"));
        } catch (IOException notLinux) {
            try {
                return read(new ProcessBuilder("hostname").start().getInputStream());
            } catch (IOException noCommand) {
                return "an unknown host";
            }
        }
    }

    private static String read(InputStream source) throws IOException {
        try (source) {
            return new String(source.readAllBytes(), StandardCharsets.UTF_8).strip();
        }
    }
}
