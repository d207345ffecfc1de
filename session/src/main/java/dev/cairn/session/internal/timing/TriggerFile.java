package dev.cairn.session.internal.timing;

import dev.cairn.api.Due;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.store.Listing;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** A file that makes one request each time it appears. Its troubles only warn. */
final class TriggerFile {
    /** Each look is a request to the metadata server of a parallel file system. */
    private static final double LOOK_SECONDS = 1;

    private final Storage storage;
    private final Path file;
    private final Due answer;
    private final Consumer<String> warnings;
    private double nextLook = Double.NEGATIVE_INFINITY;
    private boolean undeletable;
    private boolean unreadable;

    TriggerFile(Storage storage, Path file, Due answer, Consumer<String> warnings) {
        if (Listing.isReserved(String.valueOf(file.getFileName()))) {
            throw new IllegalArgumentException("The trigger file " + file
                    + " has the name of one of Cairn's own files, which would be deleted; choose another name");
        }
        this.storage = storage;
        this.file = file;
        this.answer = answer;
        this.warnings = warnings;
    }

    Due look(double now) {
        if (now < nextLook) {
            return Due.NO;
        }
        nextLook = now + LOOK_SECONDS;
        if (undeletable || !exists()) {
            undeletable = undeletable && (exists() || unreadable) && !isDeletedNow();
            return Due.NO;
        }
        try {
            storage.delete(file);
        } catch (IOException | RuntimeException e) {
            undeletable = true;
            warnings.accept("Cannot delete the trigger file " + file + " (" + e
                    + "). It counts once; remove it before the next request, and before the next job");
        }
        return answer;
    }

    private boolean isDeletedNow() {
        try {
            storage.delete(file);
            return true;
        } catch (IOException | RuntimeException e) {
            // The first failure has warned.
            return false;
        }
    }

    private boolean exists() {
        try {
            storage.openToRead(file).close();
            unreadable = false;
            return true;
        } catch (NoSuchFileException e) {
            unreadable = false;
        } catch (IOException | RuntimeException e) {
            if (!unreadable) {
                warnings.accept("Cannot look for the trigger file " + file + " (" + e
                        + "). It asks for nothing until it can be read; check the path and the permissions");
            }
            unreadable = true;
        }
        return false;
    }
}
