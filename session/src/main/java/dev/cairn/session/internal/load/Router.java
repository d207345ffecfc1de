package dev.cairn.session.internal.load;

import dev.cairn.api.Block;
import dev.cairn.api.Region;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Outbox;
import dev.cairn.api.internal.geometry.BoxTree;
import dev.cairn.api.internal.geometry.RegionKind;
import dev.cairn.mapper.internal.Filling;
import dev.cairn.mapper.internal.Routing;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.safeguard.LoadedState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends rows to their owners. Only their indices travel from rank to rank; each owner then reads its own. */
final class Router {
    /** An object that can take rows, by its place among the routings of its rank. */
    private static final class Holder {
        final int rank;
        final int number;
        final @Nullable Block block;

        @Nullable
        RowIndices rows;

        Holder(int rank, int number, @Nullable Block block) {
            this.rank = rank;
            this.number = number;
            this.block = block;
        }

        boolean take(long index) {
            if (rows == null) {
                rows = new RowIndices();
            }
            rows.add(index);
            return true;
        }
    }

    /** The holders of one table, or of one set of arrays. */
    private static final class Holders implements Routing.Owners {
        private final List<Holder> all;
        private final @Nullable Holder[] firstOfRank;
        private final BoxTree blocks;

        Holders(List<Holder> all) {
            this.all = all;
            firstOfRank = new Holder[all.get(all.size() - 1).rank + 1];
            for (int i = all.size() - 1; i >= 0; i--) {
                firstOfRank[all.get(i).rank] = all.get(i);
            }
            blocks = BoxTree.of(all.stream().map(holder -> holder.block).toList());
        }

        @Override
        public boolean toRank(long index, int rank) {
            Holder holder = rank < 0 || rank >= firstOfRank.length ? null : firstOfRank[rank];
            return holder != null && holder.take(index);
        }

        @Override
        public boolean toCell(long index, long[] cell) {
            int found = blocks.find(cell);
            return found >= 0 && all.get(found).take(index);
        }
    }

    private Router() {}

    /** Collective. Returns the loads of the rows that this rank's objects own, which have been read but not applied. */
    static List<Filling> route(List<Routing> routings, Collectives ranks, WindowedReader reader, LoadAudit audit) {
        List<RowIndices.Received> received =
                Stream.generate(RowIndices.Received::new).limit(routings.size()).toList();
        ranks.route(
                findOwners(routings, ranks, reader, audit),
                (in, rank) -> received.get(in.integer()).add(in));
        List<Filling> fillings = new ArrayList<>();
        List<WindowedReader.Job> jobs = new ArrayList<>();
        for (int number = 0; number < routings.size(); number++) {
            RowIndices.Received rows = received.get(number);
            Filling filling = routings.get(number).receive(rows.count, rows::iterator);
            audit.check(filling.findings());
            filling.tables().forEach(table -> jobs.add(reader.of(table)));
            jobs.add(reader.of(filling.targets(), rows.count, rows.iterator()));
            fillings.add(filling);
        }
        // The shares have been counted.
        reader.read(jobs, new LoadedState());
        return fillings;
    }

    private static Outbox findOwners(
            List<Routing> routings, Collectives ranks, WindowedReader reader, LoadAudit audit) {
        Map<String, List<Holder>> byPath = new HashMap<>();
        routings.forEach(routing -> byPath.put(routing.path(), new ArrayList<>()));
        List<Decoder> ofRanks = ranks.allGather(new Encoder().list(routings, (out, routing) -> {
            Block block = routing.block();
            out.text(routing.path()).list(block == null ? List.<Region>of() : List.of(block), RegionKind::encode);
        }));
        for (int rank = 0; rank < ofRanks.size(); rank++) {
            Decoder in = ofRanks.get(rank);
            for (int number = 0, count = in.count(); number < count; number++) {
                List<Holder> holders = byPath.get(in.text());
                List<Region> block = in.list(RegionKind::decode);
                if (holders != null) {
                    holders.add(new Holder(rank, number, block.isEmpty() ? null : (Block) block.get(0)));
                }
            }
        }
        Map<String, Holders> owners = new HashMap<>();
        byPath.forEach((path, holders) -> owners.put(path, new Holders(holders)));
        List<WindowedReader.Job> jobs = new ArrayList<>();
        routings.forEach(routing -> routing.survey(Objects.requireNonNull(owners.get(routing.path())))
                .forEach(table -> jobs.add(reader.of(table))));
        reader.read(jobs, audit.own);
        Outbox outbox = new Outbox();
        byPath.values().stream().flatMap(List::stream).forEach(holder -> {
            if (holder.rows != null) {
                holder.rows.encode(outbox.to(holder.rank).number(holder.number));
            }
        });
        return outbox;
    }
}
