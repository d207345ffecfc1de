package dev.cairn.storage.internal.foreign;

import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.LimitException;
import dev.cairn.api.SchemaException;
import dev.cairn.api.StorageException;
import dev.cairn.api.internal.Names;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.Supplier;

/** Why something cannot be read. {@link #naming} adds the file and the object, which the parsers do not know. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Makes what users catch, from its message. */
    private final transient Function<String, RuntimeException> kind;

    final String reason;

    private Refusal(Function<String, RuntimeException> kind, String reason) {
        super(reason, null, false, false);
        this.kind = kind;
        this.reason = reason;
    }

    /** The file is not whole HDF5, for a reason that has its own remedy. */
    static Refusal unusable(String reason) {
        return new Refusal(DamagedCheckpointException::new, reason);
    }

    static Refusal damaged(String finding) {
        return unusable("it is damaged (" + finding + "); use another copy of the file");
    }

    static Refusal unsupported(String reason) {
        return new Refusal(SchemaException::new, reason);
    }

    static Refusal limit(String reason) {
        return new Refusal(LimitException::new, reason);
    }

    static void damagedUnless(boolean sound, String finding) {
        if (!sound) {
            throw damaged(finding);
        }
    }

    /** Runs a parser, for which checked arithmetic that overflows is one more sign of damage. */
    static <T> T checking(Supplier<T> work) {
        try {
            return work.get();
        } catch (ArithmeticException e) {
            throw damaged("a size or an address overflows");
        }
    }

    /** Runs work on an object of a file, or with "/" on the file, and turns a refusal into what users catch. */
    static <T> T naming(Path file, String object, Supplier<T> work) {
        try {
            return checking(work);
        } catch (Refusal refusal) {
            String subject = object.equals("/") ? file.toString() : Names.quote(object) + " in " + file;
            throw refusal.kind.apply("Cannot read " + subject + ": " + refusal.reason);
        } catch (StorageException e) {
            throw object.equals("/")
                    ? e
                    : new StorageException(Names.quote(object) + ": " + e.getMessage(), e.getCause());
        }
    }

    /** The same refusal, for a path that leads through the refused object. */
    Refusal below(String path) {
        return new Refusal(kind, "its path leads through " + Names.quote(path) + ", and " + reason);
    }
}
