package dev.cairn.mpi.internal;

import dev.cairn.api.Communicator;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Environment;
import dev.cairn.api.internal.Message;
import dev.cairn.api.internal.RankNames;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.BitSet;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A private line between the ranks of a group. Every control message carries the channel's context and its epoch, which a session
 * advances with each collective call, so no control message is taken for one of another session or call. Every wait ends: with
 * what it waits for, or with a {@link RankFailureException} that names a rank and breaks the channel on all ranks.
 * An interrupt ends no wait, and stays pending.
 *
 * <p>A channel is for one thread at a time.
 */
public final class Channel {
    public static final int ANY = -1;

    /** Control messages with this topic or a lower one belong to no epoch. Users of a channel may take the first ten. */
    public static final int FIRST_LASTING_TOPIC = -100;

    private static final int NAMED = 8;
    private static final int BREAK = FIRST_LASTING_TOPIC - 20;
    private static final long MAX_LIFE_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long FIRST_QUERY_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long MAX_QUERY_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long MAX_WARNING_NANOS = TimeUnit.MINUTES.toNanos(5);

    private final Endpoint endpoint;
    private final Group group;
    private final Context context;
    private final Mailbox mailbox;
    private final RunningClock clock;
    private final Liveness liveness;
    private final Traffic traffic = new Traffic();
    private final BulkChannel bulk;
    private final Consumer<String> warnings;
    private Duration timeout;
    private long epoch;
    private long shownLifeAt;
    private final long lifeInterval;
    private String activity = "a message";
    private Runnable guard = () -> {};
    private Runnable service = () -> {};
    private @Nullable String brokenBy;
    private int failedRank = -1;

    Channel(Endpoint endpoint, Group group, Context context, Duration timeout, Consumer<String> warnings) {
        this.endpoint = endpoint;
        this.group = group;
        this.context = context;
        this.timeout = timeout;
        this.warnings = warnings;
        clock = new RunningClock(environment());
        shownLifeAt = environment().nanoTime();
        lifeInterval = Math.min(MAX_LIFE_INTERVAL_NANOS, TimeUnit.NANOSECONDS.convert(timeout) / 100);
        liveness = new Liveness(this, clock);
        mailbox = endpoint.mailbox(context);
        bulk = new BulkChannel(this, group, context, endpoint);
    }

    /** Opens a new channel. Every rank calls this in the same order, but it waits for nobody. */
    public static Channel open(Communicator ranks, Duration timeout, Consumer<String> warnings) {
        if (ranks instanceof GroupCommunicator communicator) {
            return communicator.openChannel(timeout, warnings);
        }
        throw new IllegalArgumentException(
                ranks.getClass().getName() + " is not one of Cairn's communicators; get one from Ranks");
    }

    /**
     * Opens the one further channel that goes with a channel from {@link #open}. It is the same on all ranks, whatever
     * other threads open meanwhile. Local.
     */
    public Channel openCompanion() {
        return new Channel(endpoint, group, new Context(context.group(), context.channel() + 1), timeout, warnings);
    }

    public int rank() {
        return group.rank();
    }

    public int size() {
        return group.size();
    }

    /** A rank and its host, for an error or a warning. Local. */
    public String name(int rank) {
        return RankNames.on(rank, hostOf(rank));
    }

    String hostOf(int rank) {
        return endpoint.hostOf(group.worldRank(rank));
    }

    /** The same for several ranks, of which only the first few are spelled out. */
    public String name(BitSet ranks) {
        String first = ranks.stream().limit(NAMED).mapToObj(this::name).collect(Collectors.joining(", "));
        int more = ranks.cardinality() - NAMED;
        return ranks.isEmpty() ? "the other ranks" : more > 0 ? first + " and " + more + " more" : first;
    }

    /** Notes ranks that may be lost. Unless they send something, the end of this rank's task waits only for the timeout. */
    public void noteOverdue(BitSet ranks) {
        ranks.stream()
                .forEach(rank -> endpoint.noteOverdue(group.worldRank(rank), TimeUnit.NANOSECONDS.convert(timeout)));
    }

    public void warn(String message) {
        warnings.accept(message);
    }

    public Environment environment() {
        return endpoint.transport.environment();
    }

    public Traffic traffic() {
        return traffic;
    }

    public BulkChannel bulk() {
        return bulk;
    }

    long epoch() {
        return epoch;
    }

    /** Names what the ranks are doing, for errors, and sets how long a rank may be silent in it. */
    void expect(String activity, Duration timeout) {
        this.activity = activity;
        this.timeout = timeout;
    }

    /** Starts the next epoch, and drops the control messages of earlier ones. */
    public void advance(String activity) {
        this.activity = activity;
        synchronized (endpoint) {
            mailbox.forgetBefore(++epoch);
        }
    }

    /** Sets a check that runs in every wait and {@link #tick}, and may throw to end it. */
    public void guard(Runnable check) {
        guard = check;
    }

    /** Sets work on behalf of other ranks, which runs in every wait and {@link #tick}. */
    public void serve(Runnable work) {
        service = work;
    }

    /** Answers the control messages of a topic that have come, under the next topic. Unlike all else here, any thread may call it. */
    public void answer(int topic, Function<Message, @Nullable Encoder> reply) {
        synchronized (endpoint) {
            endpoint.pump();
            for (Message asked = mailbox.take(epoch, topic, ANY);
                    asked != null;
                    asked = mailbox.take(epoch, topic, ANY)) {
                Encoder body = reply.apply(asked);
                if (body != null) {
                    endpoint.post(group.worldRank(asked.from()), context, epoch, topic + 1, rank(), body.view());
                }
            }
        }
    }

    /** Sends a control message, and waits for nobody. */
    public void send(int to, int topic, Encoder body) {
        send(to, topic, body.view());
    }

    public void send(int to, int topic, ByteBuffer body) {
        traffic.sent();
        try {
            endpoint.post(group.worldRank(to), context, epochOf(topic), topic, rank(), body);
        } catch (RankFailureException e) {
            throw breakOff(e);
        }
    }

    /** A control message that has already been sorted, by a wait or a {@link #tick}, from one rank or from {@link #ANY}. */
    public @Nullable Message take(int from, int topic) {
        Message message;
        synchronized (endpoint) {
            message = mailbox.take(epochOf(topic), topic, from);
        }
        if (message != null) {
            traffic.received(message.body().remaining());
        }
        return message;
    }

    public Message receive(int from, int topic) {
        group.worldRank(from);
        return await(() -> take(from, topic), () -> only(from));
    }

    public static BitSet only(int rank) {
        BitSet ranks = new BitSet();
        ranks.set(rank);
        return ranks;
    }

    /** Lets messages flow during long local work, and tells those who wait that this rank is working. */
    public void tick() {
        sort();
        throwIfBroken();
        guard.run();
        liveness.serve(BitSet::new, clock.catchUp(), 0);
    }

    /** A {@link #tick} for work that must not be cut short. If messaging fails, the next wait throws. */
    public void showLife() {
        if (isBroken()) {
            return;
        }
        try {
            sort();
            liveness.serve(BitSet::new, clock.catchUp(), 0);
        } catch (RankFailureException e) {
            brokenBy = e.getMessage();
        }
    }

    /** The same, but only now and then, for work in very short steps. */
    public void showLifeIfDue() {
        long now = environment().nanoTime();
        if (now - shownLifeAt >= lifeInterval) {
            shownLifeAt = now;
            showLife();
        }
    }

    /** Polls until there is a result. {@code awaited} gives the ranks that it may come from. */
    public <T> T await(Supplier<@Nullable T> poll, Supplier<BitSet> awaited) {
        long wallStart = environment().nanoTime();
        long start = clock.catchUp();
        long limit = TimeUnit.NANOSECONDS.convert(timeout);
        long interval = Math.min(MAX_QUERY_INTERVAL_NANOS, limit / 20);
        long nextQuery = endpoint.hasSeenFailure() ? 0 : Math.min(FIRST_QUERY_NANOS, interval);
        boolean warned = false;
        Backoff backoff = new Backoff(endpoint.transport);
        long waited = 0;
        try {
            while (true) {
                sort();
                // Read before the poll: whatever a rank sent before it ended has then been sorted.
                int ended = endpoint.anyEnded() ? firstEnded(awaited.get()) : -1;
                T result = poll.get();
                if (result != null) {
                    return result;
                }
                throwIfBroken();
                guard.run();
                if (ended >= 0) {
                    throw breakOff(
                            "In " + activity + ", " + name(ended) + " is awaited but has ended: "
                                    + endpoint.endOf(group.worldRank(ended)),
                            ended);
                }
                liveness.serve(awaited, start, 4 * interval);
                if (waited >= nextQuery) {
                    BitSet ranks = awaited.get();
                    warned = judge(ranks, clock.now() - liveness.activeAt(ranks, start), limit, interval, warned);
                    liveness.ask(ranks);
                    nextQuery = waited + interval;
                }
                waited = clock.step(backoff.pause(nextQuery - waited)) - start;
            }
        } finally {
            traffic.waited(wallStart, waited == 0 ? 0 : environment().nanoTime() - wallStart);
        }
    }

    /** Throws at the timeout and warns before it. Returns whether this wait has had its warning. */
    private boolean judge(BitSet awaited, long silence, long limit, long interval, boolean warned) {
        BitSet blamed = liveness.blamed(awaited, 4 * interval);
        String matter = "In " + activity + ", " + name(blamed) + " did not answer for "
                + String.format(Locale.ROOT, "%.1f s", silence / 1e9);
        if (silence >= limit) {
            throw breakOff(
                    matter
                            + ", which is past the timeout. Check that it is alive and makes the same calls as the others, or raise the timeout",
                    blamed.nextSetBit(0));
        }
        if (!warned && silence >= Math.min(MAX_WARNING_NANOS, limit / 2) && blamed.intersects(awaited)) {
            warnings.accept(matter + "; " + name(rank()) + " is still waiting");
            return true;
        }
        return warned;
    }

    private int firstEnded(BitSet ranks) {
        return ranks.stream()
                .filter(rank -> endpoint.endOf(group.worldRank(rank)) != null)
                .findFirst()
                .orElse(-1);
    }

    /** Waits until the control messages sent will arrive without this rank, which may now go off and compute. */
    public void flush() {
        await(() -> call(Transport::isFlushed) ? this : null, BitSet::new);
    }

    private void sort() {
        try {
            endpoint.pump();
            service.run();
        } catch (RankFailureException e) {
            throw breakOff(e);
        }
    }

    /** Calls the transport under its lock; its failure breaks this channel. */
    <T extends @Nullable Object> T call(Function<Transport, T> action) {
        try {
            synchronized (endpoint) {
                return action.apply(endpoint.transport);
            }
        } catch (RankFailureException e) {
            throw breakOff(e);
        }
    }

    /** Whether a thread other than the one that opened the ranks may use this channel, beside that one. */
    public boolean allowsThreads() {
        return call(Transport::allowsThreads);
    }

    /** Breaks this channel too if the other is broken, for the same reason. */
    public void breakWith(Channel other) {
        if (other.brokenBy != null) {
            breakOff(other.brokenBy, other.failedRank);
        }
    }

    public boolean isBroken() {
        return brokenBy != null;
    }

    private void throwIfBroken() {
        Message notice = take(ANY, BREAK);
        if (notice != null) {
            Decoder in = notice.decoder();
            throw breakOff(in.text(), in.integer() - 1);
        }
        if (brokenBy != null) {
            throw breakOff(brokenBy);
        }
    }

    /** Breaks the channel because of a message that this rank did not ask for. */
    public RankFailureException refuse(String message) {
        return breakOff("In " + activity + ", " + name(rank()) + " received " + message
                + ". It was not used. Run one version of Cairn on all ranks, check the network, and restart the job");
    }

    private RankFailureException breakOff(RankFailureException cause) {
        RankFailureException failure =
                breakOff("Messaging failed on " + name(rank()) + " in " + activity + ": " + cause.getMessage());
        failure.addSuppressed(cause);
        return failure;
    }

    /**
     * Breaks the channel for good, and tells the others: through rank 0, and directly those who wait for this rank. Rank 0
     * may be stuck, so each rank also tells those a power of two away, who do the same.
     */
    public RankFailureException breakOff(String reason) {
        return breakOff(reason, rank());
    }

    private RankFailureException breakOff(String reason, int failed) {
        if (brokenBy == null) {
            brokenBy = reason;
            failedRank = failed;
            endpoint.noteBreak(bulk.isBusy());
            BitSet listeners = liveness.enquirers;
            listeners.set(0, rank() == 0 ? size() : 1);
            for (int step = 1; step < size(); step *= 2) {
                listeners.set((rank() + step) % size());
                listeners.set(Math.floorMod(rank() - step, size()));
            }
            listeners.clear(rank());
            listeners.stream()
                    .forEach(rank ->
                            notify(rank, BREAK, new Encoder().text(reason).number(failed + 1)));
        }
        RankFailureException failure = new RankFailureException(brokenBy);
        failure.initRank(failedRank);
        return failure;
    }

    /** Sends a control message to a rank that may be lost. */
    public boolean notify(int to, int topic, Encoder body) {
        try {
            endpoint.post(group.worldRank(to), context, epochOf(topic), topic, rank(), body.view());
            return true;
        } catch (RankFailureException e) {
            return false;
        }
    }

    /** Sets what the rank does, and may throw, if its task ends while this channel is open. */
    public void beforeLeaving(Runnable duty) {
        endpoint.beforeLeaving(context, duty);
    }

    /** Drops this channel's control messages from now on, and frees its buffer. Local. */
    public void close() {
        bulk.close();
        endpoint.close(context);
    }

    private long epochOf(int topic) {
        return topic <= FIRST_LASTING_TOPIC ? Long.MAX_VALUE : epoch;
    }

    /** This rank's share of the processors that it may use, with the other ranks of its host. */
    public int processors() {
        return endpoint.processors();
    }

    /** Whether all ranks of the job are. */
    public boolean isOnOneHost() {
        return endpoint.isOnOneHost();
    }
}
