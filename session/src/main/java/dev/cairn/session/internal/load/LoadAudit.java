package dev.cairn.session.internal.load;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.Slip;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Finding;
import dev.cairn.mapper.internal.Filling;
import dev.cairn.session.internal.safeguard.LoadedState;
import dev.cairn.session.internal.safeguard.Safeguard;
import dev.cairn.storage.internal.catalog.Catalog;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Looks for slips in one try at a load: each rank in its own objects, and then rank 0 in what all have taken. */
final class LoadAudit {
    private final String call;
    private final Safeguard safeguard;
    private final boolean goesBack;
    final LoadedState own = new LoadedState();
    private final Set<String> notes = new TreeSet<>();
    private final List<Finding> findings = new ArrayList<>();
    private final Map<Integer, Long> rowCells = new HashMap<>();

    /** The notes that are no warnings, as they repeat a finding or tell of what the program has allowed. */
    private final Set<String> quietNotes = new TreeSet<>();

    private final Set<String> groups = new TreeSet<>();
    private boolean idle;

    /** On rank 0: what all ranks have loaded. */
    final LoadedState all;

    /** An earlier load of the restart had this very request. */
    boolean repeats;

    /** {@code goesBack} is false while the objects have their first values, so that a member which keeps one mixes nothing. */
    LoadAudit(String call, Safeguard safeguard, boolean goesBack, LoadedState all) {
        this.all = all;
        this.call = call;
        this.safeguard = safeguard;
        this.goesBack = goesBack;
    }

    /** Adds to {@code found} the slips of one object's load, for {@link #check}. */
    void note(Filling filling, List<Finding> found) {
        own.addObject(filling.group(), filling.hasPiece(), filling.isBinding(), filling.leftOut());
        notes.addAll(filling.notes());
        for (Finding finding : filling.findings()) {
            if (finding.slip() != Slip.MIXED_STATE) {
                found.add(finding);
            } else if (goesBack) {
                found.add(new Finding(
                        finding.slip(),
                        finding.path(),
                        finding.problem() + ", and keeps its present value",
                        finding.remedy()));
            } else {
                (safeguard.allows(finding) ? quietNotes : notes)
                        .add(finding.problem() + ", and was left at its default.");
            }
        }
    }

    void check(List<Finding> found) {
        found.forEach(finding -> quietNotes.add(finding.problem() + "."));
        findings.addAll(safeguard.screen(found));
    }

    /** Notes rows that a managed object has from this restart. */
    void addRows(List<Restart.RowsTaken> taken) {
        for (Restart.RowsTaken rows : taken) {
            rowCells.merge(rows.array(), rows.cells(), Long::sum);
        }
    }

    Encoder encode(Encoder out) {
        return own.encode(out)
                .list(notes, Encoder::text)
                .list(quietNotes, Encoder::text)
                .list(findings, (to, finding) -> finding.encode(to))
                .list(
                        rowCells.entrySet(),
                        (to, rows) -> to.number(rows.getKey()).number(rows.getValue()));
    }

    /** On rank 0: merges what {@link #encode} wrote on every rank, this one included. */
    void absorb(List<Decoder> votes) {
        findings.clear();
        rowCells.clear();
        for (Decoder in : votes) {
            all.absorb(in, groups::add);
            notes.addAll(in.list(Decoder::text));
            quietNotes.addAll(in.list(Decoder::text));
            findings.addAll(in.list(Finding::decode));
            addRows(in.list(from -> new Restart.RowsTaken(from.integer(), from.number())));
        }
    }

    /** On rank 0, for a checkpoint: what only the sum of all ranks shows. */
    void checkLoad(Catalog catalog, Checkpoint checkpoint) {
        for (String group : groups) {
            all.leftOut(group).forEach((name, sentence) -> {
                quietNotes.add(sentence + ".");
                int array = catalog.numberOf(group + "/" + name);
                // The program may well write such an array again, which only the commit can tell.
                if (array < 0 || !catalog.arrays().get(array).isFromWrite()) {
                    findings.add(new Finding(
                            Slip.DROPPED_STATE,
                            group + "/" + name,
                            sentence,
                            "Add the member again, or name it in formerly if it was renamed"));
                }
            });
        }
        rowCells.forEach((number, cells) -> {
            ArrayDescription array = catalog.arrays().get(number).description();
            if (cells > Arrays.stream(array.shape()).reduce(1, Math::multiplyExact)) {
                findings.add(new Finding(
                        Slip.DUPLICATED_ROWS,
                        array.path(),
                        "Rows of " + array.path() + " were loaded into more than one object",
                        "Persist all objects of a group before the same load, and give each its own blocks"));
            }
        });
        idle = repeats && groups.isEmpty();
        if (idle) {
            findings.add(new Finding(
                    Slip.REPEATED_LOAD,
                    "",
                    call + " changes nothing, since an earlier load has filled its objects from " + checkpoint,
                    "To go back to the checkpoint, call reload()"));
        }
        List<Finding> screened = safeguard.screen(findings);
        findings.clear();
        findings.addAll(screened);
    }

    /** On rank 0, for an import. Its file is never deleted, so what it leaves out is not lost. */
    void checkImport(Collection<String> fileNotes) {
        notes.addAll(fileNotes);
        groups.forEach(group -> all.leftOut(group).values().forEach(sentence -> notes.add(sentence + ".")));
    }

    /** On rank 0: whether it is known that the load repeats an earlier one, and no rank had an object to fill. */
    boolean isIdle() {
        return idle;
    }

    /** On rank 0: all that the report says. */
    Set<String> allNotes() {
        return new TreeSet<>(Stream.concat(notes.stream(), quietNotes.stream()).toList());
    }

    /** On rank 0, once the load has succeeded. */
    void report(Consumer<String> warnings) {
        notes.forEach(warnings);
        safeguard.report(findings);
    }
}
