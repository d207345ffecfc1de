package dev.cairn.mpi.internal.engine.launch;

import dev.cairn.api.internal.Environment;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * Passes the launcher's signals on to the ranks' own processes. Sent to mpirun, a request to terminate would have the
 * ranks killed before they could commit.
 */
final class SignalRelay {
    private static final Set<String> TERMINATING = Set.of("TERM", "INT", "HUP");
    private static final Set<String> OTHERS = Set.of("USR1", "ALRM", "URG", "XCPU");
    private static final long LOOK_MILLIS = 200;
    /** One request can come twice: {@code timeout} signals its child, and then their process group. */
    private static final long ECHO_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final int KILLED_BY_SIGNAL = 128;

    private record Signal(String name, int number) {}

    private final RankJvms ranks;
    private final BlockingQueue<Signal> arrivals = new LinkedBlockingQueue<>();
    private final Set<Signal> held = new HashSet<>();
    private boolean terminating;
    private long terminatingSince;

    private SignalRelay(RankJvms ranks) {
        this.ranks = ranks;
    }

    /** Takes over the signals for the rest of this JVM's life. */
    static void start(RankJvms ranks) {
        SignalRelay relay = new SignalRelay(ranks);
        OTHERS.forEach(relay::handle);
        TERMINATING.forEach(relay::handle);
        Environment.REAL.start("cairn-signal-relay", true, relay::run);
    }

    private void handle(String name) {
        try {
            Class<?> signalType = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Object signal = signalType.getConstructor(String.class).newInstance(name);
            Signal arrival =
                    new Signal(name, (Integer) signalType.getMethod("getNumber").invoke(signal));
            MethodHandle arrive = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo((Runnable) () -> arrivals.add(arrival));
            Object handler = MethodHandleProxies.asInterfaceInstance(
                    handlerType, MethodHandles.dropArguments(arrive, 0, signalType));
            signalType.getMethod("handle", signalType, handlerType).invoke(null, signal, handler);
        } catch (ReflectiveOperationException ignored) {
            // As under -Xrs, or where there is no such signal. The job runs all the same.
        }
    }

    private void run() {
        try {
            while (true) {
                Signal signal = held.isEmpty() ? arrivals.take() : arrivals.poll(LOOK_MILLIS, TimeUnit.MILLISECONDS);
                if (signal != null && TERMINATING.contains(signal.name())) {
                    terminate(signal);
                } else if (signal != null && !deliver(signal) && held.add(signal)) {
                    System.err.println("Holding SIG" + signal.name() + " until every rank has a handler for it.");
                }
                for (Signal waiting : List.copyOf(held)) {
                    if (deliver(waiting)) {
                        held.remove(waiting);
                    }
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** A rank without a policy for the signal ends at once. Exiting ends the ranks by force. */
    private void terminate(Signal signal) throws InterruptedException {
        if (!terminating && deliver(signal)) {
            terminating = true;
            terminatingSince = System.nanoTime();
        } else if (!terminating || System.nanoTime() - terminatingSince > ECHO_NANOS) {
            System.exit(KILLED_BY_SIGNAL + signal.number());
        }
    }

    /** Sends the signal if every rank has started and catches it. */
    private boolean deliver(Signal signal) throws InterruptedException {
        Optional<List<ProcessHandle>> ready =
                ranks.running().filter(all -> all.stream().allMatch(rank -> RankJvms.catches(rank, signal.number())));
        try {
            if (ready.isPresent()) {
                RankJvms.send(signal.name(), ready.get());
            }
            return ready.isPresent();
        } catch (IOException e) {
            System.err.println("Cannot pass SIG" + signal.name() + " on to the ranks (" + e.getMessage()
                    + "). Send it to a rank's own process.");
            return !TERMINATING.contains(signal.name());
        }
    }
}
