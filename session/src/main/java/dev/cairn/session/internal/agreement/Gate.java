package dev.cairn.session.internal.agreement;

import dev.cairn.api.TransactionException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Message;
import dev.cairn.mpi.internal.Channel;
import java.util.BitSet;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The start of every collective call: no work begins until all ranks are in the same one. A rollback takes the place of
 * a call and a close takes that of all later ones; neither waits.
 *
 * <p>Arrivals go up a tree and the admission comes down it. An obstacle (another call, a rollback, a close) leaves a
 * hole in the tree, so it goes straight to rank 0, which gives every rank the same refusal. A rank that drops out also
 * tells its neighbours, who would otherwise wait for it, and blame it for being silent or gone. If rank 0 stays
 * away, one of them gives the refusal in its place.
 */
public final class Gate {
    private static final String ROLLBACK = "rollback()";
    /** Three levels reach 4,369 ranks. */
    private static final int FAN_OUT = 16;

    /** Why a call cannot go on. It is settled once rank 0 has made it the refusal for all. */
    private record Obstacle(String reason, boolean settled) {}

    /** A notice can overtake the admission to the last call that its rank made, so it says which that was. */
    private record Closure(int rank, long lastCall, String cause) {}

    private final Channel channel;

    private final BitSet children = new BitSet();
    private final int parent;
    private long calls;
    private String causeOfClose = "";
    private Closure firstClosure = new Closure(-1, Long.MAX_VALUE, "");
    private Closure rootClosure = firstClosure;

    public Gate(Channel channel) {
        this(channel, FAN_OUT);
    }

    Gate(Channel channel, int fanOut) {
        this.channel = channel;
        long first = (long) channel.rank() * fanOut + 1;
        children.set((int) Math.min(channel.size(), first), (int) Math.min(channel.size(), first + fanOut));
        parent = (channel.rank() - 1) / fanOut;
    }

    /** Waits until every rank is in this call, or throws a {@link TransactionException} on all that made one. */
    public void enter(String call) {
        pass(call, 0, votes -> 0);
    }

    /** A call that is over once all have entered it. Returns what rank 0 decides from the bitwise OR of the votes. */
    public long poll(String call, long vote, LongUnaryOperator decide) {
        long answer = pass(call, vote, decide);
        if (!children.isEmpty()) {
            channel.flush();
        }
        return answer;
    }

    private long pass(String call, long vote, LongUnaryOperator decide) {
        advance(call);
        channel.tick();
        long votes = vote | collect(call);
        long answer;
        if (isRoot()) {
            answer = decide.applyAsLong(votes);
        } else {
            channel.send(parent, Topics.ARRIVED, new Encoder().text(call).number(votes));
            answer = receive(Topics.ADMITTED, Channel.only(parent)).decoder().number();
        }
        Encoder admission = new Encoder().number(answer);
        children.stream().forEach(child -> channel.send(child, Topics.ADMITTED, admission));
        return answer;
    }

    private long collect(String call) {
        long votes = 0;
        for (BitSet missing = (BitSet) children.clone(); !missing.isEmpty(); ) {
            Message arrival = receive(Topics.ARRIVED, missing);
            Decoder in = arrival.decoder();
            String theirs = in.text();
            if (!theirs.equals(call)) {
                String reason = "The ranks are in different calls: " + channel.name(channel.rank()) + " called " + call
                        + " and " + channel.name(arrival.from()) + " called " + theirs
                        + ". Nothing was done; make the same collective calls on every rank, in the same order";
                if (!isRoot()) {
                    channel.send(0, Topics.OBJECTED, new Encoder().text(reason));
                }
                throw refuse(new Obstacle(reason, false));
            }
            votes |= in.number();
            missing.clear(arrival.from());
        }
        return votes;
    }

    private Message receive(int topic, BitSet senders) {
        Record news = channel.await(
                () -> {
                    Message message = channel.take(Channel.ANY, topic);
                    return message == null ? obstacle() : message;
                },
                () -> senders);
        if (news instanceof Obstacle obstacle) {
            throw refuse(obstacle);
        }
        return (Message) news;
    }

    private @Nullable Obstacle obstacle() {
        Obstacle refusal = refusal();
        if (refusal != null) {
            return refusal;
        }
        Message objection = channel.take(Channel.ANY, Topics.OBJECTED);
        return objection == null
                ? closedBy(firstClosure)
                : new Obstacle(objection.decoder().text(), false);
    }

    private @Nullable Obstacle refusal() {
        Message refusal = channel.take(Channel.ANY, Topics.REFUSED);
        if (refusal != null) {
            return new Obstacle(refusal.decoder().text(), true);
        }
        for (Message notice = channel.take(Channel.ANY, Topics.CLOSED);
                notice != null;
                notice = channel.take(Channel.ANY, Topics.CLOSED)) {
            Decoder in = notice.decoder();
            Closure closure = new Closure(notice.from(), in.number(), in.text());
            if (closure.rank() == 0) {
                rootClosure = closure;
            } else if (closure.lastCall() < firstClosure.lastCall()) {
                firstClosure = closure;
            }
        }
        return closedBy(rootClosure);
    }

    private @Nullable Obstacle closedBy(Closure closure) {
        if (calls <= closure.lastCall()) {
            return null;
        }
        return new Obstacle(
                "Nothing was done, because " + channel.name(closure.rank()) + " has closed its session"
                        + (closure.cause().isEmpty()
                                ? ", perhaps after a failure of its own. Keep the session open on all ranks until the last collective call"
                                : " after it failed with " + closure.cause()),
                closure.rank() == 0);
    }

    private TransactionException refuse(Obstacle obstacle) {
        Obstacle refusal = obstacle.settled() ? obstacle : settle(obstacle);
        // A refusal that this rank has not heard from another is its own to spread.
        tell(
                isRoot() || !refusal.settled() ? others() : neighbours(),
                Topics.REFUSED,
                new Encoder().text(refusal.reason()));
        return new TransactionException(refusal.reason());
    }

    /** The refusal that another rank has made, or else the obstacle itself. */
    private Obstacle settle(Obstacle obstacle) {
        VerdictDeadline deadline = new VerdictDeadline(channel);
        return channel.await(
                () -> {
                    Obstacle refusal = refusal();
                    return refusal == null && (isRoot() || deadline.isOver()) ? obstacle : refusal;
                },
                () -> isRoot() ? new BitSet() : Channel.only(0));
    }

    public void rollback() {
        advance(ROLLBACK);
        String reason = "Nothing was done, because " + channel.name(channel.rank()) + " called " + ROLLBACK
                + ". The transaction is rolled back on all ranks; begin a new one";
        tell(concerned(), isRoot() ? Topics.REFUSED : Topics.OBJECTED, new Encoder().text(reason));
    }

    /** Gives the failure that the other ranks are to report when this one closes. */
    public void closesBecause(Throwable failure) {
        causeOfClose = failure.toString();
    }

    public void close() {
        tell(concerned(), Topics.CLOSED, new Encoder().number(calls).text(causeOfClose));
        channel.close();
    }

    private void advance(String call) {
        calls++;
        channel.advance(call);
    }

    /** The ranks that must hear when this one drops out. */
    private IntStream concerned() {
        if (isRoot()) {
            return others();
        }
        // Rank 0 may be stuck, and a leaf below it has no other neighbour in the tree.
        IntStream beside = IntStream.of(0, channel.rank() - 1, (channel.rank() + 1) % channel.size());
        return IntStream.concat(beside, neighbours()).distinct();
    }

    /** The parent and the children, rank 0 aside. */
    private IntStream neighbours() {
        return parent == 0 ? children.stream() : IntStream.concat(IntStream.of(parent), children.stream());
    }

    private IntStream others() {
        return IntStream.range(0, channel.size()).filter(rank -> rank != channel.rank());
    }

    private void tell(IntStream ranks, int topic, Encoder body) {
        if (!channel.isBroken()) {
            ranks.forEach(rank -> channel.notify(rank, topic, body));
        }
    }

    private boolean isRoot() {
        return channel.rank() == 0;
    }
}
