package dev.cairn.mapper.internal;

import dev.cairn.annotations.Axes;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.MappingException;
import dev.cairn.api.internal.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads {@link Axes}. */
final class AxisNames {
    private AxisNames() {}

    /**
     * The names of all axes of an array, its component axis included; none if it has no annotation to go by.
     *
     * @throws MappingException for a name that cannot be stored
     */
    static List<String> of(Member array, @Nullable Member region, FieldArray options) {
        Axes own = array.field().getAnnotation(Axes.class);
        Axes axes = own != null || region == null ? own : region.field().getAnnotation(Axes.class);
        if (axes == null) {
            return List.of();
        }
        List<String> names = new ArrayList<>(List.of(axes.value()));
        if (options.components() > 0) {
            names.add(
                    options.componentsFirst() ? 0 : names.size(),
                    axes.components().isEmpty() ? array.name() + "_component" : axes.components());
        }
        names.forEach(name -> Names.segment(name, "In " + array.label() + ", the axis"));
        if (axes.value().length == 0 || Set.copyOf(names).size() < names.size()) {
            throw new MappingException(array.label() + " has the axes " + names + "; give each axis a name of its own");
        }
        return List.copyOf(names);
    }
}
