package dev.cairn.spring;

import dev.cairn.api.CairnException;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.ConflictException;
import dev.cairn.api.LimitException;
import dev.cairn.api.MappingException;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.StorageException;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContext;

/**
 * Gives each concurrent job a directory and a session of its own. Thread-safe; all calls are local.
 *
 * <pre>{@code
 * try (CairnRun run = runs.open(jobName)) {
 *     run.session().persist(state);
 *     run.session().load();
 *     while (!state.done()) solver.advance(state);   // a @CheckpointTransactional method
 * }
 * }</pre>
 */
public final class CairnRuns {
    private static final Logger LOG = LoggerFactory.getLogger("dev.cairn");

    private final SessionFactory factory;
    private final CairnProperties properties;

    private final SharedSession defaultRun;
    private final Map<String, SharedSession> open = new ConcurrentHashMap<>();

    @SuppressWarnings("ThreadLocalUsage") // Each application context has its own runs.
    private final ThreadLocal<Deque<SharedSession>> bound = new ThreadLocal<>();

    private volatile BooleanSupplier awaitsRestore = () -> false;
    private volatile boolean shutDown;
    private volatile Optional<RunPlace> place = Optional.empty();

    CairnRuns(SessionFactory factory, CairnProperties properties) {
        this.factory = factory;
        this.properties = properties;
        defaultRun = new SharedSession("", factory::openSession, properties, run -> {});
    }

    /** Lists the runs through the layers or the object store of an application. */
    void listThrough(ApplicationContext context) {
        place = properties.root().map(root -> RunPlace.of(root, context));
    }

    /**
     * Opens a session in the subdirectory {@code name}, and binds it to the calling thread. It loads nothing.
     *
     * @throws MappingException if the name is not one plain file name, or is {@code lost+found}
     * @throws ConflictException if this application has the run open already
     */
    public CairnRun open(String name) {
        SharedSession shared =
                new SharedSession(name, forRun(name)::openSession, properties, run -> open.remove(name, run));
        if (open.putIfAbsent(name, shared) != null) {
            throw new ConflictException(
                    "The run \"" + name
                            + "\" is already open, or a thread is still in a transaction of it; close it first, or choose another name");
        }
        try {
            if (shutDown) {
                throw shared.misuse("cannot be opened, because the application has shut down");
            }
            shared.use(opened -> {});
        } catch (RuntimeException | Error e) {
            open.remove(name);
            throw e;
        }
        return new BoundRun(name, shared);
    }

    /** The runs that have a directory, sorted. A run gets its directory with its first commit. One whose name cannot be opened is left out, with a warning. */
    public List<String> names() {
        RunPlace root = place.orElseThrow(() -> new IllegalStateException(
                "The runs cannot be listed; set cairn.directory to the directory of the application's SessionFactory"));
        try {
            if (!(root instanceof RunPlace.InDirectory local)) {
                return root.list().runs().keySet().stream()
                        .filter(name -> canBeOpened(name, root + "/" + name, true))
                        .toList();
            }
            return DirectoryListing.of(local.directory()).subdirectories().stream()
                    .filter(this::canBeOpened)
                    .map(run -> String.valueOf(run.getFileName()))
                    .toList();
        } catch (IOException e) {
            throw new StorageException("Cannot list the runs in " + root + " (" + e + "); check the directory", e);
        }
    }

    /**
     * The checkpoints of a run, open or not, oldest first. The empty name stands for the default run.
     *
     * @throws MappingException if the name is not one plain file name
     */
    public List<Checkpoint> checkpoints(String name) {
        return (name.isEmpty() ? factory : forRun(name)).checkpoints();
    }

    private SessionFactory forRun(String name) {
        if (name.equals(DirectoryListing.LOST_AND_FOUND)) {
            throw new MappingException("The run name \"" + name + "\" is the file system's own; choose another");
        }
        try {
            return factory.forRun(name);
        } catch (LimitException e) {
            throw new MappingException(String.valueOf(e.getMessage()), e);
        }
    }

    private boolean canBeOpened(Path run) {
        String name = String.valueOf(run.getFileName());
        return canBeOpened(name, run.toString(), isDecoded(run, name));
    }

    private static boolean isDecoded(Path run, String name) {
        try {
            return run.resolveSibling(name).equals(run);
        } catch (InvalidPathException e) {
            return false;
        }
    }

    private boolean canBeOpened(String name, String run, boolean isDecoded) {
        String problem = "Its name is not in the JVM's encoding; rename it, or run the JVM in a UTF-8 locale";
        try {
            forRun(name);
            if (isDecoded) {
                return true;
            }
        } catch (MappingException e) {
            problem = e.getMessage();
        }
        LOG.warn("{} is left out of the runs. {}", run, problem);
        return false;
    }

    Optional<Checkpoint> latest() {
        return factory.latest();
    }

    boolean canList() {
        return place.isPresent();
    }

    Optional<RunPlace> place() {
        return place;
    }

    boolean isOpen(String name) {
        return name.isEmpty() || open.containsKey(name);
    }

    SharedSession defaultRun() {
        return defaultRun;
    }

    SharedSession current() {
        Deque<SharedSession> runs = bound.get();
        return runs == null ? defaultRun : runs.getFirst();
    }

    /** A session that is, at each call, that of the calling thread's run. */
    Session currentSession() {
        return new RunSession("the session of the current run", this::current, this::checkRestored, () -> {
            throw current()
                    .misuse("is not closed through the injected Session; close the CairnRun, or the application");
        });
    }

    void refuseDefaultTransactionsWhile(BooleanSupplier awaitsRestore) {
        this.awaitsRestore = awaitsRestore;
    }

    /** A checkpoint without the beans would become the newest, and the restore would find none of them. */
    void checkRestored(SharedSession run) {
        if (run == defaultRun && awaitsRestore.getAsBoolean()) {
            throw run.misuse("cannot begin a transaction before the @Checkpointed beans are restored;"
                    + " move the work from the bean's initialisation to an ApplicationRunner");
        }
    }

    void shutDown() {
        shutDown = true;
        for (SharedSession run :
                Stream.concat(open.values().stream(), Stream.of(defaultRun)).toList()) {
            try {
                run.abandonOwnTransaction();
                run.closeWhenFree();
            } catch (CairnException e) {
                LOG.warn("A run ended with a failure: {}", e.getMessage());
            }
        }
    }

    private final class BoundRun implements CairnRun {
        private final String name;
        private final SharedSession shared;
        private final Session session;
        private final Thread owner = Thread.currentThread();
        private volatile boolean closed;

        BoundRun(String name, SharedSession shared) {
            this.name = name;
            this.shared = shared;
            session = new RunSession("the session of the run " + name, () -> shared, any -> {}, this::close);
            if (bound.get() == null) {
                bound.set(new ArrayDeque<>());
            }
            bound.get().push(shared);
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public Session session() {
            return session;
        }

        @Override
        public void close() {
            if (closed) {
                return;
            }
            if (Thread.currentThread() != owner) {
                throw shared.misuse("is bound to the thread " + owner.getName() + "; close it on that thread");
            }
            shared.prepareToClose();
            closed = true;
            try {
                shared.closeWhenFree();
            } finally {
                bound.get().remove(shared);
                if (bound.get().isEmpty()) {
                    bound.remove();
                }
            }
        }
    }
}
