package dev.cairn.storage.internal.imports;

import dev.cairn.api.ImportOptions;
import dev.cairn.api.Limits;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.Wanted;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.storage.internal.foreign.Tiled;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Which axes of a dataset a member takes.
 *
 * @param order for each axis of the member, that of the dataset
 * @param index for each axis of the dataset, the one index that is taken, or {@link #ALL}
 * @param doubt says which axes were matched by their places though their names differ; empty if none was
 */
record AxisChoice(int[] order, long[] index, String doubt, boolean takesStep) {
    static final long ALL = -1;

    private static final Pattern TIME = Pattern.compile("(?i)(.*_)?times?(_.*)?|t|rec|(step|frame|record|iteration)s?");
    private static final Map<String, String> USUAL_NAMES =
            Map.of("lon", "x", "longitude", "x", "lat", "y", "latitude", "y");

    static AxisChoice asStored(int axes) {
        long[] index = new long[axes];
        Arrays.fill(index, ALL);
        return new AxisChoice(IntStream.range(0, axes).toArray(), index, "", false);
    }

    /** Throws {@link Unclear} if there is more than one way to fit the two. */
    static AxisChoice of(Tiled cells, long[] fullShape, Wanted wanted, ImportOptions options) {
        AxisChoice choice = new Chooser(cells, fullShape, wanted, options).choose();
        long[] written = cells.grid().array().shape();
        for (int axis = 0; axis < written.length; axis++) {
            if ((choice.index[axis] == ALL ? fullShape[axis] - 1 : choice.index[axis]) >= written[axis]) {
                throw new Unclear("only the first " + written[axis] + " of the " + fullShape[axis]
                        + " indices of its axis " + Names.quote(cells.axes().get(axis))
                        + " were written; choose one of those, or complete the file");
            }
        }
        return choice;
    }

    boolean isAsStored() {
        return Arrays.equals(order, asStored(index.length).order);
    }

    private static final class Chooser {
        private final long[] shape;
        private final int folded;
        private final List<String> names = new ArrayList<>();
        private final Wanted wanted;
        private final ImportOptions options;
        private final long[] index;

        /** For each named axis of the member, the dataset's axis of that name, or -1. */
        private final int[] namesakes;

        private boolean takesStep;

        Chooser(Tiled cells, long[] shape, Wanted wanted, ImportOptions options) {
            this.wanted = wanted;
            this.options = options;
            this.shape = shape;
            folded = cells.folded() > 0 ? 1 : 0;
            names.addAll(cells.axes());
            names.addAll(Collections.nCopies(shape.length - names.size(), ""));
            index = asStored(shape.length).index;
            namesakes = wanted.axes().stream().mapToInt(this::find).toArray();
        }

        private int find(String name) {
            String given = options.axisNames().getOrDefault(name, name);
            int[] alike = IntStream.range(0, shape.length)
                    .filter(axis -> usual(names.get(axis)).equals(usual(given)))
                    .toArray();
            return names.contains(given) ? names.indexOf(given) : alike.length == 1 ? alike[0] : -1;
        }

        private static String usual(String name) {
            String lower = name.toLowerCase(Locale.ROOT);
            return USUAL_NAMES.getOrDefault(lower, lower);
        }

        AxisChoice choose() {
            for (int axis = 0; axis < shape.length; axis++) {
                Long chosen = options.indices().get(names.get(axis));
                if (chosen != null) {
                    take(axis, chosen);
                }
            }
            int time = spare().filter(axis -> TIME.matcher(names.get(axis)).matches())
                    .boxed()
                    .min(Comparator.comparing((Integer axis) -> !names.get(axis).equalsIgnoreCase("time"))
                            .thenComparing(axis -> shape[axis] == 1))
                    .orElse(-1);
            if (options.stepIndex().isPresent()) {
                boolean isNamed = time >= 0 && (surplus() > 0 || count() == Wanted.ANY_AXES || namesakes.length > 0);
                takesStep = isNamed
                        || (surplus() > 0
                                && names.get(0).isEmpty()
                                && !(wanted.axisCount() == 0 && Strided.product(shape) == 1));
                if (takesStep) {
                    take(isNamed ? time : 0, options.stepIndex().getAsLong());
                }
            }
            for (int axis : spare().filter(axis -> shape[axis] == 1).toArray()) {
                if (surplus() > 0) {
                    take(axis, 0);
                }
            }
            if (surplus() == 1 && folded == 1 && time < 0) {
                throw new Unclear(
                        "it holds complex numbers or texts, in the shape "
                                + Arrays.toString(Arrays.copyOf(shape, shape.length - 1))
                                + "; declare the member with complex = true or as text, and choose an index of any further axis with ImportOptions.step");
            }
            if (surplus() > 0) {
                throw tooManyAxes(
                        time >= 0 && index[time] == ALL
                                ? time
                                : spare().findFirst().orElse(0));
            }
            return ordered();
        }

        private int count() {
            return wanted.axisCount() == Wanted.ANY_AXES && wanted.kind() == Wanted.Kind.ARRAY && namesakes.length > 0
                    ? namesakes.length + folded
                    : wanted.axisCount();
        }

        private int surplus() {
            return count() == Wanted.ANY_AXES ? 0 : (int) kept().count() - count();
        }

        private IntStream kept() {
            return IntStream.range(0, shape.length).filter(axis -> index[axis] == ALL);
        }

        /** The axes that are kept so far, and that the member does not name. */
        private IntStream spare() {
            return kept().filter(axis ->
                    axis < shape.length - folded && IntStream.of(namesakes).noneMatch(each -> each == axis));
        }

        private void take(int axis, long chosen) {
            if (chosen < -shape[axis] || chosen >= shape[axis]) {
                throw new Unclear("its " + describe(axis) + " has the length " + shape[axis] + ", and so no index "
                        + chosen + "; choose one from 0, or from -1 for the last");
            }
            index[axis] = Math.floorMod(chosen, shape[axis]);
        }

        private String describe(int axis) {
            return "axis " + (names.get(axis).isEmpty() ? Integer.toString(axis) : Names.quote(names.get(axis)));
        }

        private Unclear tooManyAxes(int axis) {
            String name = names.get(axis);
            String remedy =
                    (TIME.matcher(name).matches() && !takesStep) || (name.isEmpty() && axis == 0 && surplus() == 1)
                            ? "say which index of its " + describe(axis) + " to take with ImportOptions.step"
                            : name.isEmpty()
                                    ? "store the part that you need as a dataset of its own"
                                    : "say which index to take with ImportOptions.at(" + Names.quote(name) + ", index)";
            return new Unclear("it has the shape " + Arrays.toString(shape) + ", which is " + shape.length
                    + " axes, and the member has " + count()
                    + (shape.length > Limits.AXES ? ", of at most " + Limits.AXES : "") + "; " + remedy);
        }

        private AxisChoice ordered() {
            int[] lying = kept().toArray();
            int[] order = IntStream.range(0, lying.length)
                    .map(axis -> axis < namesakes.length ? namesakes[axis] : -1)
                    .toArray();
            int[] others = kept().filter(axis -> IntStream.of(order).noneMatch(each -> each == axis))
                    .toArray();
            if (namesakes.length > lying.length
                    || others.length
                            != IntStream.of(order).filter(axis -> axis < 0).count()) {
                return new AxisChoice(lying, index, "", takesStep);
            }
            String both = "the axes "
                    + kept().filter(axis -> axis < shape.length - folded)
                            .mapToObj(names::get)
                            .toList() + ", and the member has " + wanted.axes();
            String remedy = "; say which is which with ImportOptions.axis";
            boolean moved =
                    IntStream.range(0, order.length).anyMatch(axis -> order[axis] >= 0 && order[axis] != lying[axis]);
            if (moved && others.length - folded > 1) {
                throw new Unclear("it has " + both + remedy);
            }
            boolean doubtful = false;
            for (int axis = 0, next = 0; axis < order.length; axis++) {
                if (order[axis] < 0) {
                    order[axis] = others[next++];
                    doubtful |= axis < namesakes.length
                            && !names.get(order[axis]).isEmpty()
                            && !wanted.axes().get(axis).contains("_component");
                }
            }
            return new AxisChoice(
                    order,
                    index,
                    doubtful ? "has " + both + ". Those whose names differ were matched in their order" + remedy : "",
                    takesStep);
        }
    }
}
