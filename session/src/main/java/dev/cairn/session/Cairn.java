package dev.cairn.session;

import dev.cairn.api.CheckpointPolicy;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.CommitListener;
import dev.cairn.api.Compression;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.FormatTooNewException;
import dev.cairn.api.MappingException;
import dev.cairn.api.ObjectStore;
import dev.cairn.api.Parts;
import dev.cairn.api.ProgressListener;
import dev.cairn.api.RestartListener;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.Slip;
import dev.cairn.api.StorageException;
import dev.cairn.api.WarningListener;
import dev.cairn.api.internal.Names;
import dev.cairn.api.io.StorageLayer;
import dev.cairn.mapper.internal.Mapper;
import dev.cairn.mapper.internal.types.Converter;
import dev.cairn.mapper.internal.types.TypeRules;
import dev.cairn.session.internal.async.AsyncCommit;
import dev.cairn.session.internal.exchange.Threads;
import dev.cairn.session.internal.plan.CompressionRules;
import dev.cairn.session.internal.report.Listeners;
import dev.cairn.session.internal.safeguard.SlipRules;
import dev.cairn.session.internal.timing.EarlySignals;
import dev.cairn.storage.internal.bucket.Buckets;
import dev.cairn.storage.internal.directory.Form;
import dev.cairn.storage.internal.io.LocalStorage;
import dev.cairn.storage.internal.io.ObjectPath;
import dev.cairn.storage.internal.store.Retention;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The entry point.
 *
 * <pre>{@code
 * SessionFactory cairn = Cairn.builder().directory(Path.of("out")).keepLast(3).build();
 * }</pre>
 */
public final class Cairn {
    private static final long DEFAULT_ALIGNMENT = 64 << 10;

    private Cairn() {}

    /** Starts the settings of a {@link SessionFactory}. Local. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Opens one checkpoint, or a plain HDF5 or netCDF-4 file, for reading. Local.
     *
     * @throws StorageException if the file cannot be opened
     * @throws DamagedCheckpointException if it is not HDF5 or its tables are damaged. Other damage, and edits to a checkpoint, show when the part is read
     * @throws FormatTooNewException if a later release wrote it
     */
    public static CheckpointReader open(Path file) {
        return SingleFiles.through(List.of()).open(ObjectPath.requireLocal(file, "Cairn.open(URI)"));
    }

    /** As {@link #open(Path)}, for a file or an object such as {@code s3://bucket/run/checkpoint-000042.h5}. Local. */
    public static CheckpointReader open(URI file) {
        return open(file, objectStore());
    }

    /** As {@link #open(URI)}, through a connection of your own. Local. */
    public static CheckpointReader open(URI file, ObjectStore store) {
        return new SingleFiles(List.of(), Buckets.of(store)).open(ObjectPath.of(file));
    }

    /** The connection to S3 that the AWS SDK's settings describe. Its first use needs the module {@code cairn-s3}. Local. */
    public static ObjectStore objectStore() {
        return new Buckets(Buckets.TIMEOUT);
    }

    /** Opens one checkpoint for reading through an I/O layer, and is otherwise {@link #open(Path)}. Local. */
    public static CheckpointReader open(Path file, StorageLayer layer) {
        return SingleFiles.through(List.of(layer))
                .open(ObjectPath.requireLocal(file, "Cairn.open(URI), and no I/O layer"));
    }

    /** Opens a file as plain HDF5 even if it was a checkpoint, without Cairn's checksums: for one edited on purpose. Local. */
    public static CheckpointReader openUnchecked(Path file) {
        return SingleFiles.through(List.of()).openUnchecked(ObjectPath.requireLocal(file, "Cairn.openUnchecked(URI)"));
    }

    /** As {@link #openUnchecked(Path)}, for a file or an object. Local. */
    public static CheckpointReader openUnchecked(URI file) {
        return SingleFiles.through(List.of()).openUnchecked(ObjectPath.of(file));
    }

    /**
     * Makes this host look anew at a path on a network file system. NFS remembers for up to a minute that a name is absent,
     * and which directory it means. Cairn's own calls do this themselves; it is for a program's own use of {@code Files}. Local.
     */
    public static void refresh(Path path) {
        LocalStorage.refresh(path);
    }

    /**
     * Copies a checkpoint, with all its parts, into one self-contained file. It checks all that it copies, in bounded memory. The copy is
     * the same checkpoint, with the same id and ancestors. Local.
     *
     * @param out appears whole or not at all, and must not exist
     * @throws DamagedCheckpointException if the checkpoint is damaged
     */
    public static void join(Path checkpoint, Path out) {
        SingleFiles.through(List.of())
                .join(
                        ObjectPath.requireLocal(checkpoint, "Cairn.join(URI, URI)"),
                        ObjectPath.requireLocal(out, "Cairn.join(URI, URI)"));
    }

    /** As {@link #join(Path, Path)}, from and to files or objects. On its way to a bucket, the copy lies in {@code java.io.tmpdir}. Local. */
    public static void join(URI checkpoint, URI out) {
        SingleFiles.through(List.of()).join(ObjectPath.of(checkpoint), ObjectPath.of(out));
    }

    /** Whether this is the thread of a {@link Session#commitAsync()}, for which that session's next commit waits. Local. */
    public static boolean onCommitThread() {
        return AsyncCommit.isAnyCommitThread();
    }

    /** The settings of a {@link SessionFactory}, which must be the same on all ranks. All calls are local. */
    public static final class Builder {
        private static final long MAX_ALIGNMENT = 1L << 32;

        private final List<String> packages = new ArrayList<>();
        private final List<StorageLayer> layers = new ArrayList<>();
        private final List<CommitListener> commitListeners = new ArrayList<>();
        private final List<RestartListener> restartListeners = new ArrayList<>();
        private final List<WarningListener> warningListeners = new ArrayList<>();
        private final List<ProgressListener> progressListeners = new ArrayList<>();
        private @Nullable Path directory;
        private @Nullable Path traceDirectory;
        private final Map<Slip, List<String>> allowed = new EnumMap<>(Slip.class);
        private final Map<Class<?>, Converter> converters = new HashMap<>();
        private final Map<String, Class<?>> renamed = new HashMap<>();
        private boolean strict;
        private @Nullable Buckets buckets;
        private @Nullable Parts parts;
        private boolean incremental;
        private int keepLast;
        private int keepEvery;
        private Duration timeout = Duration.ofHours(1);
        private long alignment = DEFAULT_ALIGNMENT;
        private CheckpointPolicy policy = CheckpointPolicy.never();
        private Compression compression = Compression.NONE;
        private final Map<String, Compression> compressionByPath = new HashMap<>();
        private int threads;
        private int compressionThreads;
        private long asyncBudget = Runtime.getRuntime().maxMemory() / 2;

        private Builder() {}

        /** Where the checkpoints are. All ranks must see the same directory; the first commit creates it. This or {@link #location} is required. */
        public Builder directory(Path directory) {
            this.directory = ObjectPath.requireLocal(Objects.requireNonNull(directory, "directory"), "location(URI)");
            return this;
        }

        /** Where the checkpoints are: a folder in a bucket, such as {@code s3://bucket/run}, which needs the module {@code cairn-s3}, or a {@code file:} URI. */
        public Builder location(URI location) {
            directory = ObjectPath.of(Objects.requireNonNull(location, "location"));
            return this;
        }

        /** The connection to a bucket's server. By default, the AWS SDK's settings give the endpoint, the region and the keys. */
        public Builder objectStore(ObjectStore store) {
            buckets = Buckets.of(Objects.requireNonNull(store, "store"));
            return this;
        }

        /** Makes every {@link Slip} an error, thrown before anything is lost. By default a slip gives a warning and a pin. */
        public Builder strict() {
            strict = true;
            return this;
        }

        /**
         * Says that the program means what would be a slip, which then gives no warning, pin or error.
         *
         * @param paths the groups, arrays and values for which it is meant, each with all that is below it. The name
         *     {@code *} stands for any one name, such as an id. With no path, it is meant everywhere
         */
        public Builder allow(Slip slip, String... paths) {
            List<String> checked = paths.length == 0
                    ? List.of("")
                    : Stream.of(paths).map(Names::path).toList();
            allowed.merge(
                    Objects.requireNonNull(slip, "slip"),
                    checked,
                    (before, more) ->
                            Stream.concat(before.stream(), more.stream()).toList());
            return this;
        }

        /** Keeps the newest {@code count} checkpoints of a run, and deletes its older ones. By default all are kept. */
        public Builder keepLast(int count) {
            require(count >= 1, "keepLast must be 1 or more, not " + count + "; leave it out to keep all");
            keepLast = count;
            return this;
        }

        /** Exempts from {@link #keepLast} each checkpoint whose sequence is a multiple of {@code n}. */
        public Builder keepEvery(int n) {
            require(n >= 1, "keepEvery must be 1 or more, not " + n);
            keepEvery = n;
            return this;
        }

        /**
         * How long a collective call waits for a rank that is absent or silent; one hour by default. Make it longer than
         * any rank can run ahead of another: an idle host rank waits in each commit for as long as the others compute.
         */
        public Builder timeout(Duration timeout) {
            require(!timeout.isNegative() && !timeout.isZero(), "The timeout must be positive, not " + timeout);
            this.timeout = timeout;
            return this;
        }

        /**
         * The size of the blocks of the file that each have one writer; 64 KiB by default, which covers the pages
         * of NFS clients. On Lustre, make it the stripe size.
         */
        public Builder alignment(long bytes) {
            require(
                    bytes >= 8 && bytes % 8 == 0 && bytes <= MAX_ALIGNMENT,
                    "The alignment must be a multiple of 8 bytes, up to 4 GiB, not " + bytes);
            alignment = bytes;
            return this;
        }

        /**
         * Writes each checkpoint as a small top file and a folder of parts, so that ranks do not take turns on one file. HDF5 readers see whole
         * arrays through the top file. By default a checkpoint is one file. A load needs no setting.
         */
        public Builder parts(Parts parts) {
            this.parts = Objects.requireNonNull(parts, "parts");
            return this;
        }

        /**
         * Does not write a chunk again if a part that this session wrote still has it, but links that part into the new checkpoint.
         * Unless {@link #parts} says otherwise, there is a part for each host.
         */
        public Builder incremental() {
            incremental = true;
            return this;
        }

        /** Adds a policy for {@link Session#checkpointDue()}, beside those added before. By default there is none. */
        public Builder checkpointWhen(CheckpointPolicy policy) {
            this.policy = this.policy.or(Objects.requireNonNull(policy, "policy"));
            return this;
        }

        /** How arrays are compressed unless they say otherwise; not at all by default. One under 4 KiB never is. */
        public Builder compression(Compression compression) {
            this.compression = Objects.requireNonNull(compression, "compression");
            return this;
        }

        /** How the array at a path is compressed, or all arrays below a group, whatever they say. The longest path wins. */
        public Builder compression(String path, Compression compression) {
            compressionByPath.put(Names.path(path), Objects.requireNonNull(compression, "compression"));
            return this;
        }

        /**
         * The most threads that one rank uses to pack, check, compress and read its cells, the calling one included. By default,
         * the ranks of a host share its processors evenly, and a load adds a few threads that wait for a disk or a network.
         */
        public Builder threads(int count) {
            require(
                    count >= 1,
                    "threads must be 1 or more, not " + count + "; leave it out to share the processors evenly");
            threads = count;
            return this;
        }

        /** The most threads of one rank in a commit that compresses, within {@link #threads} if that is given too. */
        public Builder compressionThreads(int count) {
            require(count >= 1, "compressionThreads must be 1 or more, not " + count);
            compressionThreads = count;
            return this;
        }

        /**
         * The off-heap memory that {@link Session#commitAsync()} may keep on one rank, for its copy of the state; by
         * default, half of the largest heap.
         */
        public Builder asyncBudget(long bytes) {
            require(bytes >= 0, "The asyncBudget must be 0 bytes or more, not " + bytes);
            asyncBudget = bytes;
            return this;
        }

        /**
         * Stores each member, field of a row and item that is declared as {@code type} as a value of {@code stored}, which may
         * be any type that Cairn can store there. Neither function is given null, or may return it. A commit may call
         * {@code store} several times for one value, so it must give the same result each time.
         */
        public <T, S> Builder converter(Class<T> type, Class<S> stored, Function<T, S> store, Function<S, T> restore) {
            require(!type.isPrimitive(), "A " + type + " is stored as it is, and takes no converter");
            converters.put(
                    type,
                    Converter.of(
                            type,
                            stored,
                            Objects.requireNonNull(store, "store"),
                            Objects.requireNonNull(restore, "restore")));
            return this;
        }

        /** Loads the rows and pieces that were stored as the class of a name, as {@link Class#getName()} gave it, as another. */
        public Builder renamedClass(String formerName, Class<?> type) {
            renamed.put(Objects.requireNonNull(formerName, "formerName"), Objects.requireNonNull(type, "type"));
            return this;
        }

        /** Makes {@link #build()} check the mapping of every annotated class in these packages and those below them. */
        public Builder scan(String... packages) {
            this.packages.addAll(List.of(packages));
            return this;
        }

        /** Adds an I/O layer, on top of those added before. */
        public Builder layer(StorageLayer layer) {
            layers.add(Objects.requireNonNull(layer, "layer"));
            return this;
        }

        /**
         * Logs every I/O operation and phase of every rank, and saves them after each commit and load as a Chrome trace,
         * such as {@code commit-000042.json}, in this directory. Perfetto opens it. Cairn never deletes a trace.
         */
        public Builder trace(Path directory) {
            traceDirectory = Objects.requireNonNull(directory, "directory");
            return this;
        }

        /** Adds a listener for the progress of commits and loads. */
        public Builder onProgress(ProgressListener listener) {
            progressListeners.add(Objects.requireNonNull(listener, "listener"));
            return this;
        }

        /** Adds a listener for commits. */
        public Builder onCommit(CommitListener listener) {
            commitListeners.add(Objects.requireNonNull(listener, "listener"));
            return this;
        }

        /** Adds a listener for loads. */
        public Builder onRestart(RestartListener listener) {
            restartListeners.add(Objects.requireNonNull(listener, "listener"));
            return this;
        }

        /** Adds a listener for warnings. */
        public Builder onWarning(WarningListener listener) {
            warningListeners.add(Objects.requireNonNull(listener, "listener"));
            return this;
        }

        /**
         * Makes the factory. It touches no file.
         *
         * @throws StorageException if the location is in a bucket, and {@code cairn-s3} is missing
         * @throws MappingException with every mistake that {@link #scan} finds
         */
        public SessionFactory build() {
            if (directory == null) {
                throw new IllegalStateException(
                        "Cairn needs a directory for its checkpoints; call directory(Path) or location(URI) before build()");
            }
            Buckets connection = buckets == null ? new Buckets(timeout) : buckets;
            if (directory instanceof ObjectPath) {
                checkFitsABucket(connection);
            }
            Mapper mapper = new Mapper(new TypeRules(Map.copyOf(converters), Map.copyOf(renamed)));
            if (!packages.isEmpty()) {
                mapper.scan(packages.toArray(String[]::new));
            }
            Listeners listeners = new Listeners(
                    Mapper.byPriority(commitListeners),
                    Mapper.byPriority(restartListeners),
                    Mapper.byPriority(progressListeners),
                    Mapper.byPriority(warningListeners),
                    timeout,
                    ConcurrentHashMap.newKeySet());
            return new Factory(
                    directory,
                    traceDirectory,
                    new Settings(
                            new Retention(keepLast, keepEvery),
                            new SlipRules(strict, Map.copyOf(allowed)),
                            timeout,
                            new Form(
                                    alignment,
                                    parts == null && incremental ? Parts.perHost() : parts,
                                    incremental,
                                    keepLast != 1),
                            connection,
                            new CompressionRules(compression, Map.copyOf(compressionByPath)),
                            asyncBudget,
                            new Threads(threads, compressionThreads, List.copyOf(layers)),
                            listeners,
                            mapper,
                            policy,
                            new EarlySignals(policy)));
        }

        private void checkFitsABucket(Buckets connection) {
            if (parts != null || incremental) {
                throw new IllegalStateException(
                        "A checkpoint in " + directory
                                + " is one object, which all ranks upload at once, and a bucket has no hard links. Leave out parts() and incremental()");
            }
            if (!layers.isEmpty()) {
                throw new IllegalStateException(
                        directory + " is in a bucket, and I/O layers wrap only files. Leave out layer()");
            }
            connection.checkAvailable();
        }

        private static void require(boolean condition, String message) {
            if (!condition) {
                throw new IllegalArgumentException(message);
            }
        }
    }
}
