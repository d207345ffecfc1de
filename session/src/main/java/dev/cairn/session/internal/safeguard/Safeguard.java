package dev.cairn.session.internal.safeguard;

import dev.cairn.api.CairnException;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.MappingException;
import dev.cairn.api.SchemaException;
import dev.cairn.api.Slip;
import dev.cairn.api.StorageException;
import dev.cairn.api.TransactionException;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.Names;
import dev.cairn.storage.internal.catalog.Identity;
import dev.cairn.storage.internal.store.RunHistory;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Turns findings into errors, or into one warning and a pin. Thread-safe, since a commit may be in the background. */
public final class Safeguard {
    private static final int NAMED_PROBLEMS = 10;

    /** After these, the checkpoint that the session last loaded or committed has what later ones lack. */
    private static final Set<Slip> PINNING = EnumSet.of(
            Slip.DROPPED_STATE,
            Slip.MIXED_STATE,
            Slip.REPEATED_LOAD,
            Slip.REPLACED_ARRAY,
            Slip.SHARED_ARRAY,
            Slip.DUPLICATED_ROWS,
            Slip.CHANGED_UNITS);

    private final SlipRules rules;
    private final RunHistory run;
    private final Consumer<String> warnings;
    private final Set<String> reported = new HashSet<>();
    private final Set<Identity> toPin = new HashSet<>();

    public Safeguard(SlipRules rules, RunHistory run, Consumer<String> warnings) {
        this.rules = rules;
        this.run = run;
        this.warnings = warnings;
    }

    /** On any rank: returns the findings that the program has not allowed, each problem once, or throws if it is strict. */
    public List<Finding> screen(Collection<Finding> findings) {
        if (findings.isEmpty()) {
            return List.of();
        }
        Set<String> seen = new HashSet<>();
        List<Finding> left = findings.stream()
                .filter(finding -> !rules.allows(finding) && seen.add(finding.problem()))
                .toList();
        if (rules.strict() && !left.isEmpty()) {
            throw refusal(
                    left.get(0).slip(),
                    byRemedy(left).stream().map(alike -> describe(alike, "")).collect(Collectors.joining(". ")));
        }
        return left;
    }

    public boolean allows(Finding finding) {
        return rules.allows(finding);
    }

    /** Whether {@link #screen} would throw. */
    public boolean refuses(Finding finding) {
        return rules.strict() && !rules.allows(finding);
    }

    /** Warns of screened findings that are new to this session. For a slip that pins, only rank 0 may call it. */
    public synchronized void report(List<Finding> screened) {
        if (screened.isEmpty()) {
            return;
        }
        for (List<Finding> alike : byRemedy(
                screened.stream().filter(each -> reported.add(each.problem())).toList())) {
            warnings.accept(describe(alike, PINNING.contains(alike.get(0).slip()) ? keepParent() : ""));
        }
    }

    /** Screens and reports. */
    public void check(Collection<Finding> findings) {
        report(screen(findings));
    }

    private String keepParent() {
        Identity parent = run.parent();
        if (parent == null) {
            return "";
        }
        toPin.add(parent);
        return ". Cairn pins " + run.store().pathOf(parent.sequence()).getFileName()
                + " when it commits, so retention keeps that";
    }

    /** On rank 0, before a commit creates its file. A load cannot do this, since its directory may be read-only. */
    public synchronized void pin() {
        toPin.forEach(run::pin);
        toPin.clear();
    }

    private static Collection<List<Finding>> byRemedy(List<Finding> findings) {
        return findings.stream()
                .collect(Collectors.groupingBy(Finding::remedy, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    private static String describe(List<Finding> alike, String pin) {
        Finding first = alike.get(0);
        return alike.stream().limit(NAMED_PROBLEMS).map(Finding::problem).collect(Collectors.joining(". "))
                + (alike.size() > NAMED_PROBLEMS ? ". There are " + (alike.size() - NAMED_PROBLEMS) + " more" : "")
                + ". " + first.remedy() + pin + ". If you mean it, say allow(Slip." + first.slip()
                + (first.path().isEmpty() ? "" : ", " + Names.quote(first.path())) + (alike.size() > 1 ? ", ..." : "")
                + ") on the builder";
    }

    private static CairnException refusal(Slip slip, String message) {
        return switch (slip) {
            case DROPPED_STATE, MIXED_STATE, REPLACED_ARRAY, DUPLICATED_ROWS, CHANGED_UNITS, UNDECODED_IMPORT ->
                new SchemaException(message);
            case UNSTORED_STATE, SHARED_ARRAY -> new MappingException(message);
            case FRESH_START, REPEATED_LOAD, SOLO_SESSION, UNCOMMITTED_WORK -> new TransactionException(message);
            case UNUSABLE_DIRECTORY, OVERWRITING_SERVER -> new StorageException(message);
            case UNRELATED_FALLBACK -> new DamagedCheckpointException(message);
        };
    }
}
