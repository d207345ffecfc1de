package dev.cairn.storage.internal.imports;

import dev.cairn.api.ImportOptions;
import dev.cairn.api.Slip;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.Value;
import dev.cairn.api.internal.Wanted;
import dev.cairn.storage.internal.foreign.ForeignFile;
import dev.cairn.storage.internal.foreign.Tiled;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Every array of a file, at its own path and with its own axes. */
public final class WholeFile extends Contents {
    private static final String DECODE =
            "Use importFrom(file, ImportOptions.defaults()), which gives the values that the file means";

    private final Map<String, Conventions> conventions = new HashMap<>();
    private final Map<String, Finding> findings = new TreeMap<>();
    private boolean isAudited;
    private Consumer<String> warnings = warning -> {};

    private WholeFile(ForeignFile file, Path path, boolean decodes) {
        super(file, path);
        folders.addAll(file.groups());
        unreadable.putAll(variables.unreadable);
        variables.plain.forEach((name, variable) -> {
            try {
                AxisChoice axes =
                        AxisChoice.asStored(variable.cells().get().grid().chunk().length);
                arrays.put(name, new ArrayView(name, path, variable, axes, decodes ? decodingOf(variable) : null));
            } catch (Unclear e) {
                unreadable.put(name, e.reason);
            }
        });
    }

    /** With the numbers that are stored. */
    public static WholeFile raw(ForeignFile file, Path path) {
        return new WholeFile(file, path, false);
    }

    /** With the numbers that are meant. */
    public static WholeFile decoded(ForeignFile file, Path path, Consumer<String> warnings) {
        WholeFile contents = new WholeFile(file, path, true);
        contents.warnings = warnings;
        return contents;
    }

    /** With the numbers that are stored, and a finding for each array that is read, and that means others. */
    public static WholeFile audited(ForeignFile file, Path path, Collection<Wanted> wanted) {
        WholeFile contents = raw(file, path);
        contents.isAudited = true;
        wanted.stream().filter(each -> each.kind() != Wanted.Kind.VALUE).forEach(contents::audit);
        return contents;
    }

    private @Nullable Decoding decodingOf(Variables.Variable variable) {
        Conventions meant = variables.conventionsOf(variable);
        long[] written = variable.cells().get().grid().array().shape();
        long[] full = variables.fullShapeOf(variable);
        if (!Arrays.equals(written, full)) {
            meant.notes.add(variable.name() + " of " + variables.path + " was written only to the shape "
                    + Arrays.toString(written) + " of " + Arrays.toString(full)
                    + ", so its last index is not the file's last.");
        }
        return meant.changesNumbers() || meant.mayLackCells() || !meant.notes.isEmpty()
                ? new Decoding(meant, meant.typeWithNaN(), OptionalDouble.empty())
                : null;
    }

    private void audit(Wanted wanted) {
        ArrayView array = arrays.get(wanted.path());
        if (array == null) {
            return;
        }
        conventionsOf(array);
        Tiled cells = array.variable.cells().get();
        if (wanted.axes().isEmpty()
                || (array.grid.chunk().length != wanted.axisCount() && wanted.axisCount() != Wanted.ANY_AXES)) {
            return;
        }
        try {
            if (AxisChoice.of(cells, array.grid.array().shape(), wanted, ImportOptions.defaults())
                    .isAsStored()) {
                return;
            }
        } catch (Unclear e) {
            // Its axes are in another order, though it is not clear in which.
        }
        find(array, "has the axes " + cells.axes() + ", and was taken as if it had " + wanted.axes());
    }

    private Conventions conventionsOf(ArrayView array) {
        return conventions.computeIfAbsent(array.variable.name(), name -> {
            try {
                Conventions meant = variables.conventionsOf(array.variable);
                if (meant.changesNumbers()) {
                    find(
                            array,
                            meant.isPacked()
                                    ? "has a scale_factor or an add_offset, which was not applied"
                                    : "is marked _Unsigned, and was taken as signed");
                }
                return meant;
            } catch (Unclear e) {
                find(array, "has a scale_factor or an add_offset, which was not applied");
                return Conventions.none(name, array.grid.type());
            }
        });
    }

    @Override
    void inspect(ArrayView array, long tile, Slab cells) {
        if (array.decoding != null) {
            array.decoding.conventions().notes.stream().filter(notes::add).forEach(warnings);
        } else if (isAudited) {
            Conventions meant = conventionsOf(array);
            if (meant.mayLackCells()
                    && array.hasCell(tile, cells, bits -> meant.isMissing(bits) && !Double.isNaN(meant.value(bits)))) {
                find(array, "has cells that it marks as missing, which were taken as numbers");
            }
        }
    }

    private void find(ArrayView array, String predicate) {
        String problem = array.variable.name() + " of " + variables.path + " " + predicate;
        findings.put(problem, new Finding(Slip.UNDECODED_IMPORT, array.variable.name(), problem, DECODE));
    }

    @Override
    List<Finding> findings() {
        return List.copyOf(findings.values());
    }

    @Override
    Map<String, Value> attributes(String folder) {
        return variables.file.attributes(folder);
    }

    @Override
    Map<String, String> unreadableAttributes(String folder) {
        return variables.file.unreadableAttributes(folder);
    }
}
