package dev.cairn.session.internal.safeguard;

import dev.cairn.api.Slip;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.StoredGroup;
import dev.cairn.storage.internal.catalog.Catalog;
import dev.cairn.storage.internal.catalog.StoredArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** What loads have taken from a checkpoint: those of one rank in one load, or on rank 0 the sum over a restart. */
public final class LoadedState {
    private static final String LOAD_IT =
            "Persist the objects that hold this state before load(), or create them with load(Class)";

    private static final class Group {
        long pieces;
        /** An object had no piece and loaded all the same, so its class has said that it can do without. */
        boolean doesWithout;
        /** A binding or a read has taken one member, so only the commit can tell which are left. */
        boolean byMember;

        /** The names that no object has taken, each with a sentence that says so. */
        final Map<String, String> leftOut;

        Group(Map<String, String> leftOut) {
            this.leftOut = leftOut.isEmpty() ? Map.of() : new TreeMap<>(leftOut);
        }
    }

    private final Map<String, Group> groups = new HashMap<>();

    /** By array number. The cells of a sparse array are known only from its masks. */
    private long[] takenCells = {};

    private long[] sparseCells = {};

    /** Notes an object of a group, or a binding or a read, which takes {@code oneMember}. */
    public void addObject(String path, boolean hasPiece, boolean oneMember, Map<String, String> leftOut) {
        addObjects(path, hasPiece ? 1 : 0, !hasPiece, oneMember, leftOut);
    }

    private void addObjects(
            String path, long pieces, boolean doesWithout, boolean byMember, Map<String, String> leftOut) {
        Group group = groups.computeIfAbsent(path, key -> new Group(leftOut));
        group.pieces += pieces;
        group.doesWithout |= doesWithout;
        group.byMember |= byMember;
        if (!group.leftOut.isEmpty()) {
            group.leftOut.keySet().retainAll(leftOut.keySet());
        }
    }

    public void addCells(int array, long taken, long inMasks) {
        if (array >= takenCells.length) {
            takenCells = Arrays.copyOf(takenCells, Math.max(array + 1, 2 * takenCells.length));
            sparseCells = Arrays.copyOf(sparseCells, takenCells.length);
        }
        takenCells[array] += taken;
        sparseCells[array] += inMasks;
    }

    public Set<String> groups() {
        return groups.keySet();
    }

    public Encoder encode(Encoder out) {
        out.map(
                groups,
                (to, group) -> to.number(group.pieces)
                        .flag(group.doesWithout)
                        .flag(group.byMember)
                        .map(group.leftOut, Encoder::text));
        for (int array = 0; array < takenCells.length; array++) {
            if (takenCells[array] + sparseCells[array] > 0) {
                out.number(array + 1L).number(takenCells[array]).number(sparseCells[array]);
            }
        }
        return out.number(0);
    }

    /** Adds what {@link #encode} wrote, and tells {@code named} its groups. */
    public void absorb(Decoder in, Consumer<String> named) {
        for (int left = in.count(); left > 0; left--) {
            String path = in.text();
            addObjects(path, in.number(), in.flag(), in.flag(), in.map(Decoder::text));
            named.accept(path);
        }
        for (int array = in.integer(); array > 0; array = in.integer()) {
            addCells(array - 1, in.number(), in.number());
        }
    }

    /** Starts again, for loads that fill every object anew. */
    void clear() {
        groups.clear();
        Arrays.fill(takenCells, 0);
    }

    /** The stored names of a loaded group that no member has taken, each with a sentence that says so. */
    public Map<String, String> leftOut(String path) {
        Group group = groups.get(path);
        return group == null || group.byMember ? Map.of() : group.leftOut;
    }

    /**
     * The state that no load has taken, apart from members that a class lacks, which a load can tell at once.
     *
     * @param written tells whether the commit writes an array anew, as it must to keep one that is no member
     */
    List<Finding> unclaimed(Catalog catalog, Predicate<String> written) {
        List<Finding> findings = new ArrayList<>();
        for (String path : catalog.groupPaths()) {
            StoredGroup stored = catalog.group(path);
            Group group = groups.get(path);
            if (group == null) {
                if (stored.pieceCount() > 0 || !stored.arrays().isEmpty()) {
                    findings.add(dropped(
                            path.isEmpty() ? "/" : path, "The group " + (path.isEmpty() ? "/" : path), LOAD_IT));
                }
            } else if (group.byMember) {
                group.leftOut.keySet().stream()
                        .filter(name -> !stored.arrays().containsKey(name))
                        .forEach(name -> findings.add(dropped(
                                path + "/" + name,
                                "The member " + path + "/" + name,
                                "Bind it or persist its object before load()")));
            } else if (group.pieces < stored.pieceCount() && !group.doesWithout) {
                stored.perPiece().stream()
                        .filter(name -> !group.leftOut.containsKey(name))
                        .forEach(name -> findings.add(dropped(
                                path + "/" + name,
                                "In " + (stored.pieceCount() - group.pieces) + " of " + stored.pieceCount()
                                        + " pieces, the value " + path + "/" + name,
                                LOAD_IT)));
            }
        }
        for (int number = 0; number < catalog.arrays().size(); number++) {
            addUnclaimedCells(catalog, number, written, findings);
        }
        return findings;
    }

    private void addUnclaimedCells(Catalog catalog, int number, Predicate<String> written, List<Finding> findings) {
        StoredArray array = catalog.arrays().get(number);
        boolean counted = number < takenCells.length;
        long taken = counted ? takenCells[number] : 0;
        long stored = counted ? sparseCells[number] : 0;
        if (!array.description().traits().sparse()) {
            stored = Arrays.stream(array.description().shape()).reduce(1, Math::multiplyExact);
        }
        if (taken >= stored) {
            return;
        }
        String path = catalog.memberOf(array.description());
        if (array.description().traits().form().isColumn()) {
            // A column that no field takes is the load's to report.
            if (taken > 0) {
                findings.add(dropped(path, "A part of the table " + path, LOAD_IT));
            }
            return;
        }
        String parent = path.substring(0, path.lastIndexOf('/'));
        if (array.isFromWrite() || !catalog.groupPaths().contains(parent)) {
            if (!written.test(path)) {
                findings.add(dropped(path, "The array " + path, "Write it again, or load it into an object"));
            }
        } else if (groups.containsKey(parent) && !leftOut(parent).containsKey(path.substring(parent.length() + 1))) {
            findings.add(
                    dropped(path, "In " + (stored - taken) + " of " + stored + " cells, the array " + path, LOAD_IT));
        }
    }

    private static Finding dropped(String path, String subject, String remedy) {
        return new Finding(
                Slip.DROPPED_STATE,
                path,
                subject
                        + " of the restored checkpoint was never loaded, so a commit leaves out or replaces what it holds",
                remedy);
    }
}
