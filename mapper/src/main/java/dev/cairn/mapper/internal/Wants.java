package dev.cairn.mapper.internal;

import dev.cairn.api.Block;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.CellForm;
import dev.cairn.api.internal.Wanted;
import java.util.List;
import java.util.function.Consumer;

/** Describes the members of an object to an import, which arranges a file's datasets to fit them. */
record Wants(ClassMapping mapping, Object state, Consumer<Wanted> wanted) {
    void tell() {
        String group = mapping.groupOf(state);
        for (ArrayMember array : mapping.arrays()) {
            ArrayTraits traits = array.traits();
            int axes = array.on().isEmpty()
                    ? array.depth() > 1 && traits.form().equals(CellForm.PLAIN) ? array.depth() : Wanted.ANY_AXES
                    : axesOf(array.on(), traits.extraAxes());
            for (String name : array.member().names()) {
                wanted.accept(new Wanted(
                        group + "/" + name,
                        Wanted.Kind.ARRAY,
                        traits.type(),
                        axes,
                        traits.axes(),
                        !traits.units().isEmpty()));
            }
        }
        for (TableMember table : mapping.tables()) {
            int axes = table.on().isEmpty() ? 1 : axesOf(table.on(), 0);
            table.member().names().forEach(name -> table.spec().wantedAt(group + "/" + name, axes, wanted));
        }
        for (ValueMember value : mapping.attributes()) {
            int axes = value.type() instanceof ScalarType ? 0 : Wanted.ANY_AXES;
            for (String name : value.member().names()) {
                wanted.accept(new Wanted(group + "/" + name, Wanted.Kind.VALUE, null, axes, List.of(), false));
            }
        }
    }

    private int axesOf(String on, int more) {
        Member region = mapping.regions().stream()
                .filter(each -> each.name().equals(on))
                .findAny()
                .orElseThrow();
        if (region.get(state) instanceof Block block) {
            return block.shape().length + more;
        }
        return region.type().isAssignableFrom(Block.class) ? Wanted.ANY_AXES : 1 + more;
    }
}
