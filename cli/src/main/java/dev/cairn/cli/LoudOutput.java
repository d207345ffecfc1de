package dev.cairn.cli;

import dev.cairn.cli.support.CommandFailure;
import java.io.IOException;
import java.io.OutputStream;

/** Stops the command when its output fails. A PrintWriter would hide a closed pipe or a full disk. */
final class LoudOutput extends OutputStream {
    private final OutputStream target;

    LoudOutput(OutputStream target) {
        this.target = target;
    }

    @Override
    public void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        try {
            target.write(bytes, offset, length);
            target.flush();
        } catch (IOException e) {
            throw new CommandFailure("Cannot write the output (" + e.getMessage() + ")", e);
        }
    }
}
