package dev.cairn.examples.particles;

import dev.cairn.api.Communicator;
import dev.cairn.api.Session;
import dev.cairn.examples.particles.Patch.Flight;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** This rank's patches, and where all the others are. */
final class Plasma {
    private static final int CENSUS = 0;
    private static final int MIGRATION = 1;
    private static final int LEFTWARD = 2;
    private static final int RIGHTWARD = 3;

    private final Communicator world;
    private final SortedMap<Integer, Patch> patches = new TreeMap<>();
    private final int[] owners;

    /** Collective. */
    Plasma(Communicator world, int patchCount, List<Patch> mine) {
        this.world = world;
        owners = new int[patchCount];
        mine.forEach(patch -> patches.put(patch.number(), patch));
        takeCensus();
    }

    /** One step, in which electrons cross between patches. Collective. */
    void advance() {
        // Both sides go through the patches in the order of the senders, so messages need no address.
        for (Patch patch : patches.values()) {
            List<Flight> leaving = patch.push();
            world.send(owners[beside(patch.number(), -1)], LEFTWARD, message(leaving, flight -> flight.velocity() < 0));
            world.send(
                    owners[beside(patch.number(), +1)], RIGHTWARD, message(leaving, flight -> flight.velocity() >= 0));
        }
        receiveFlights(LEFTWARD, -1);
        receiveFlights(RIGHTWARD, +1);
    }

    /** Deals the patches anew, the fullest first, each to the rank with least work. Returns how many moved. Collective. */
    int rebalance(Session session) {
        long[] counts = takeCensus();
        long[] work = new long[world.size()];
        int[] before = owners.clone();
        IntStream.range(0, owners.length)
                .boxed()
                .sorted(Comparator.comparingLong(number -> -counts[number]))
                .forEachOrdered(number -> {
                    owners[number] = leastBusy(work);
                    work[owners[number]] += counts[number];
                });
        int[] moving = IntStream.range(0, owners.length)
                .filter(number -> owners[number] != before[number])
                .toArray();
        for (int number : moving) {
            if (before[number] == world.rank()) {
                Patch patch = Objects.requireNonNull(patches.remove(number));
                session.remove(patch);
                patch.send(world, owners[number], MIGRATION);
            }
        }
        for (int number : moving) {
            if (owners[number] == world.rank()) {
                Patch patch = Patch.receive(world, before[number], MIGRATION, owners.length);
                session.persist(patch);
                patches.put(number, patch);
            }
        }
        return moving.length;
    }

    /** Learns who holds each patch, and returns the electrons in each. */
    private long[] takeCensus() {
        long[] mine = patches.values().stream()
                .flatMapToLong(patch -> LongStream.of(patch.number(), patch.count()))
                .toArray();
        for (int rank = 0; rank < world.size(); rank++) {
            world.send(rank, CENSUS, mine);
        }
        long[] counts = new long[owners.length];
        for (int rank = 0; rank < world.size(); rank++) {
            long[] theirs = world.receiveLongs(rank, CENSUS);
            for (int i = 0; i < theirs.length; i += 2) {
                owners[(int) theirs[i]] = rank;
                counts[(int) theirs[i]] = theirs[i + 1];
            }
        }
        return counts;
    }

    private void receiveFlights(int tag, int direction) {
        for (int sender = 0; sender < owners.length; sender++) {
            Patch patch = patches.get(beside(sender, direction));
            if (patch != null) {
                double[] values = world.receiveDoubles(owners[sender], tag);
                for (int i = 0; i < values.length; i += 3) {
                    patch.accept(new Flight(values[i], values[i + 1], values[i + 2]));
                }
            }
        }
    }

    private static double[] message(List<Flight> flights, Predicate<Flight> chosen) {
        return flights.stream()
                .filter(chosen)
                .flatMapToDouble(flight -> DoubleStream.of(flight.from(), flight.to(), flight.velocity()))
                .toArray();
    }

    private int beside(int number, int direction) {
        return Math.floorMod(number + direction, owners.length);
    }

    private static int leastBusy(long[] work) {
        return IntStream.range(0, work.length).reduce(0, (best, rank) -> work[rank] < work[best] ? rank : best);
    }
}
