package dev.cairn.cli.directory;

import dev.cairn.api.CairnException;
import dev.cairn.api.CheckpointNames;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.FormatTooNewException;
import dev.cairn.cli.support.CommandFailure;
import dev.cairn.cli.support.Exit;
import dev.cairn.cli.support.Json;
import dev.cairn.cli.support.Location;
import dev.cairn.cli.support.Text;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What came of opening or verifying one file. */
record Verdict(Location file, Status status, @Nullable String problem) {
    /** From best to worst. */
    enum Status {
        OK(Exit.FINE),
        /** A plain file was read to its end. */
        READABLE(Exit.FINE),
        TOO_NEW(Exit.FAILED),
        NOT_CHECKED(Exit.FAILED),
        DAMAGED(Exit.FOUND);

        final int exit;

        Status(int exit) {
            this.exit = exit;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    /** Runs a check, and turns its failure into a verdict. */
    static Verdict of(Location file, Supplier<Status> check) {
        try {
            return new Verdict(file, check.get(), null);
        } catch (DamagedCheckpointException e) {
            return new Verdict(file, Status.DAMAGED, Text.message(e));
        } catch (FormatTooNewException e) {
            return new Verdict(file, Status.TOO_NEW, e.getMessage());
        } catch (CairnException | CommandFailure e) {
            return new Verdict(file, Status.NOT_CHECKED, e.getMessage());
        }
    }

    /** Under the name of a checkpoint, a plain file is damage, as it is to a restart. */
    static void requireCheckpoint(CheckpointReader reader, Location file) {
        if (reader.isCheckpoint()) {
            return;
        }
        String plain = file + " is a plain HDF5 file, with no checksums of Cairn's";
        throw CheckpointNames.sequenceOf(file.name()).isPresent()
                ? new DamagedCheckpointException(plain + ", though it has the name of a checkpoint. Rename it")
                : new CommandFailure(plain + ". Add --unchecked to see whether it can be read");
    }

    Map<String, @Nullable Object> toJson() {
        return Json.object("file", file, "status", status, "problem", problem);
    }

    String line() {
        return String.format("%-11s  %s", status, problem == null ? file : problem);
    }
}
