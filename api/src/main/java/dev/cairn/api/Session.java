package dev.cairn.api;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One rank's view of a run: the objects that it manages, and the transaction that it is in.
 *
 * <pre>{@code
 * try (Session session = cairn.openSession(world)) {
 *     session.persist(heat);
 *     if (session.load().isEmpty()) initialise(heat);
 *     session.begin();
 *     advance(heat, 100);
 *     session.commit();
 * }
 * }</pre>
 *
 * <p>A <em>local</em> call may be made by any rank, any number of times, or never. A <em>collective</em> call is made by
 * every rank, in the same order. If one fails anywhere it throws on all ranks, and the session stays usable; only a
 * timeout or a failure of messaging breaks it for good. A session is for one thread at a time.
 *
 * <p>A call that would lose state through a {@link Slip} warns, or throws if the factory is strict.
 */
public interface Session extends AutoCloseable {
    /**
     * Manages a {@code @Checkpointed} object from now on: it is in every commit, and {@link #load()} fills it. Local.
     *
     * @throws MappingException if its class or its id cannot be mapped
     */
    void persist(Object state);

    /**
     * Manages an array that is no annotated member, as {@link #persist} does an object: it is this rank's piece of the array
     * at {@code path} in every commit, and a load fills it in place. It replaces an earlier binding of the path that has the same array, or a region that is equal, overlaps or is of another shape. Local.
     *
     * @param array a primitive array, flat or nested, or an NIO buffer
     */
    default void bind(String path, Region region, Object array) {
        throw new UnsupportedOperationException(getClass().getName() + " does not implement bind()");
    }

    /** The same for a variable that the program reassigns, as when it swaps two arrays. Each commit and load asks for the array. Local. */
    default void bind(String path, Region region, Supplier<?> array) {
        throw new UnsupportedOperationException(getClass().getName() + " does not implement bind()");
    }

    /** The same for a whole array, which is the same on all ranks that bind it, as in a serial program. Local. */
    default void bind(String path, Object array) {
        throw new UnsupportedOperationException(getClass().getName() + " does not implement bind()");
    }

    /** Manages a list as a {@code @Table} at {@code path}, in place of an earlier one. A load refills the list. Local. */
    default <T> void bindTable(String path, Class<T> type, List<T> rows) {
        throw new UnsupportedOperationException(getClass().getName() + " does not implement bindTable()");
    }

    /**
     * Manages a small value as an {@code @Attribute} at {@code path}, in place of an earlier one. It must be the same on all
     * ranks that bind it. A commit calls {@code get}. A load calls {@code set}, and then checks that {@code get} gives what it has set. Local.
     */
    default <T> void bindValue(String path, Class<T> type, Supplier<T> get, Consumer<T> set) {
        throw new UnsupportedOperationException(getClass().getName() + " does not implement bindValue()");
    }

    /** Stops managing an object, or a bound array or list, if it was managed. Local. */
    void remove(Object state);

    /** Labels the checkpoint of this transaction. Ranks that give one key must give the same value. Local. */
    void tag(String key, String value);

    /**
     * Adds a piece of the array at {@code path} to this transaction. It is copied now, so the array may be reused at
     * once. Local.
     *
     * @param array a primitive array, flat or nested, or an NIO buffer
     */
    void write(String path, Region region, Object array);

    /**
     * Adds a piece of the array at {@code path} to this transaction, with no copy. The commit calls the supplier once,
     * on the committing thread, in the order of these calls, and does not touch its array after it has called the
     * next, so all suppliers may return one scratch buffer. A flat array or buffer may be longer than the region. Local.
     */
    <A> void writeLazily(String path, Region region, Class<A> type, Supplier<A> array);

    /** The checkpoint that this session last loaded from. Local. */
    Optional<Checkpoint> restoredFrom();

    /** A copy of this rank's set of managed objects, which compares by identity. Local. */
    default Set<Object> managed() {
        throw new UnsupportedOperationException(getClass().getName() + " does not implement managed()");
    }

    /**
     * The groups and arrays of a checkpoint that a commit of this rank's managed objects alone would leave out or start
     * afresh: those of objects that are not managed, or were neither loaded nor in the last commit, and that commit's
     * writes. A member that a loaded class has dropped is not among them; the load tells of that. Local.
     */
    default List<String> wouldLose(CheckpointReader stored) {
        throw new UnsupportedOperationException(getClass().getName() + " does not implement wouldLose()");
    }

    /** Whether {@link #begin()} has started a transaction that has not ended. Local. */
    default boolean inTransaction() {
        throw new UnsupportedOperationException(getClass().getName() + " does not implement inTransaction()");
    }

    /**
     * Starts a transaction. Every rank calls it, but it waits for nobody.
     *
     * @throws TransactionException if one is open
     */
    void begin();

    /**
     * Drops the writes, tags, persists and removes of the transaction, and changes no object. It waits for nobody;
     * ranks that commit this transaction get a {@link TransactionException}. With no open transaction it does nothing.
     */
    void rollback();

    /**
     * Writes the managed objects and the writes of this transaction to a new checkpoint, and ends the transaction.
     * Collective. When it returns, the file is whole, durable and final.
     *
     * @throws OutcomeUnknownException if the checkpoint may or may not exist; the transaction's persists and removes stand
     * @throws CairnException for any other failure: there is no new checkpoint, and the transaction is rolled back, so a
     *     retry repeats its persists, removes, writes and tags
     */
    CommitReport commit();

    /**
     * Like {@link #commit()}, but returns once every rank has copied its state, which may then change. The rest goes on
     * in the background, beside the application's own messages. Collective.
     *
     * <p>The next commit, load or {@link #close()} waits for it. If it failed, and no rank has looked at the failure
     * through its future, that commit or load throws it on all ranks and does nothing else. The exception is a commit after
     * {@link Due#CHECKPOINT_AND_STOP}, which is written all the same. {@code close()} throws a failure that has not been
     * thrown, unless this rank has looked. The transaction's persists and removes stand either way. Listeners and the future's
     * stages run on the background thread, and may not call the session.
     *
     * <p>If the copy is over the budget on any rank, or MPI is not thread-safe, all ranks commit before they return, and
     * one warning says so.
     *
     * @return completes when the checkpoint is durable; it cannot be cancelled
     * @throws CairnException as {@link #commit()} does, for a failure before it returns
     */
    default CompletableFuture<CommitReport> commitAsync() {
        return CompletableFuture.completedFuture(commit());
    }

    /**
     * Waits for the {@link #commitAsync()} that is in flight, if there is one, and for its listeners. Local.
     *
     * @throws CairnException the failure of that commit, unless this rank has looked at it; this counts as looking
     */
    default void awaitCommit() {
        throw new UnsupportedOperationException(getClass().getName() + " does not implement awaitCommit()");
    }

    /**
     * Whether the factory's {@link CheckpointPolicy} asks for a checkpoint now. Collective, with the same answer on every
     * rank, and cheap enough for every time step. It may be called inside or outside a transaction.
     *
     * <p>{@link Due#CHECKPOINT} is repeated until a commit starts, and comes back after a pause if that commit fails.
     * {@link Due#CHECKPOINT_AND_STOP} is repeated for the rest of the session. With no policy it is {@link Due#NO}.
     *
     * @throws TransactionException if a rank is in another call, has rolled back or has closed its session; an open
     *     transaction is rolled back
     */
    default Due checkpointDue() {
        throw new UnsupportedOperationException(getClass().getName() + " does not implement checkpointDue()");
    }

    /**
     * Fills the managed objects from the newest checkpoint. Collective.
     *
     * <p>The first load of a restart checks the whole file, and falls back to the checkpoint before it if it is
     * damaged. Further loads read the same checkpoint, and fill only objects not yet filled. A commit ends the restart.
     * After a rollback or a failed commit, a load fills all objects again; {@link #reload()} always does.
     * If a load throws, arrays that it had begun to fill are not as they were.
     *
     * @return the checkpoint, or empty if the directory has none
     * @throws DamagedCheckpointException if there are checkpoints and all are damaged
     * @throws SchemaException if the checkpoint does not fit the objects
     * @throws StorageException if the directory is missing and cannot be created, or has lost this session's checkpoints
     */
    Optional<Checkpoint> load();

    /**
     * Ends any restart, and begins one from this checkpoint: fills all managed objects, with no fallback. Collective.
     */
    void load(Checkpoint checkpoint);

    /**
     * Creates and manages this rank's share of the stored pieces of a class, from the checkpoint that {@link #load()}
     * would read. On the same number of ranks each gets back what it wrote; on another, the pieces are dealt in runs
     * of even weight that keep neighbours together. Collective.
     *
     * <p>Each is of the class that it was committed as. They replace the managed instances of the class in the stored groups, and a rollback does not undo that.
     *
     * @return the objects; none if the directory has no checkpoint
     */
    <T> List<T> load(Class<T> type);

    /**
     * Goes back: fills all managed objects from the checkpoint that this session last committed or loaded, whatever
     * loads came before. If that one is damaged, it warns and takes the newest sound ancestor. As the first call of a
     * session, it is {@link #load()}. Collective.
     *
     * @return the checkpoint, or empty if there is none, in which case no object has changed
     * @throws SchemaException if the checkpoint does not fit the objects, as when one was persisted after its commit
     */
    default Optional<Checkpoint> reload() {
        throw new UnsupportedOperationException(getClass().getName() + " does not implement reload()");
    }

    /**
     * Fills {@code array} with any region of a stored array, as a restart on a finer grid needs. It reads the checkpoint that
     * {@link #load()} would, and is a part of the same restart. Collective; a rank that needs nothing gives an empty region.
     *
     * @param region if it leaves out the component axis, all components are read. {@code Rows.of(count, offset, total)} is a
     *     run of rows
     * @param array a primitive array, flat or nested, or an NIO buffer, of the stored type or a wider one
     * @throws SchemaException if there is no checkpoint, or it has no such array or region
     */
    default void read(String path, Region region, Object array) {
        throw new UnsupportedOperationException(getClass().getName() + " does not implement read()");
    }

    /**
     * Fills all managed objects from any HDF5 or netCDF-4 file, by the paths that a commit would give them: initial
     * conditions, or a checkpoint that was edited on purpose. Collective; the ranks share the reading.
     *
     * <p>The rules are those of {@link #load()}, except that Cairn's checksums are not used, a small value that the file
     * lacks keeps its own with a warning, and a number in an attribute is converted wherever that is exact. It is no
     * restart: {@link #restoredFrom()} and the parent of the next checkpoint stay as they are.
     *
     * <p>Numbers and axes are taken as they are stored. Where the file means others, that is a {@link Slip#UNDECODED_IMPORT};
     * {@link #importFrom(Path, ImportOptions)} decodes them.
     *
     * @throws SchemaException if the file does not fit the objects, or stores an array in a way that Cairn cannot read
     */
    default void importFrom(Path file) {
        throw new UnsupportedOperationException(getClass().getName() + " does not implement importFrom()");
    }

    /**
     * Fills all managed objects with the values that an HDF5 or netCDF-4 file means. Collective.
     *
     * <p>Unlike {@link #importFrom(Path)}, this unpacks scaled numbers, gives NaN for missing cells, puts named axes in the order
     * of the class, and converts numbers to a member's type wherever that is exact. A small dataset fills an attribute, and a
     * compound dataset fills a table.
     *
     * @throws SchemaException if the file does not fit the objects, or if it is not clear what it means
     */
    default void importFrom(Path file, ImportOptions options) {
        throw new UnsupportedOperationException(getClass().getName() + " does not implement importFrom()");
    }

    /** As {@link #importFrom(Path, ImportOptions)}, for a file or an object. Collective. */
    default void importFrom(URI file, ImportOptions options) {
        importFrom(Path.of(file), options);
    }

    /** As {@link #importFrom(Path)}, for a file or an object such as {@code s3://bucket/start.h5}. Collective. */
    default void importFrom(URI file) {
        importFrom(Path.of(file));
    }

    /** As {@link #importFrom(Path, Class)}, for a file or an object. Collective. */
    default <T> List<T> importFrom(URI file, Class<T> type) {
        return importFrom(Path.of(file), type);
    }

    /** Is to {@link #importFrom(Path)} as {@link #load(Class)} is to {@link #load()}, for an edited checkpoint. Collective. */
    default <T> List<T> importFrom(Path file, Class<T> type) {
        throw new UnsupportedOperationException(getClass().getName() + " does not implement importFrom()");
    }

    /** Ends the session, and drops an open transaction. Ranks that go on to a collective call get an error. Local, but it waits for a {@link #commitAsync()} that is in flight. */
    @Override
    void close();
}
