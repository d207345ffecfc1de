package dev.cairn.storage.internal.foreign;

import dev.cairn.api.internal.Value;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Names the axes of a dataset as HDF5's dimension scales do, which netCDF-4 builds on. */
final class AxisNames {
    private AxisNames() {}

    /** The last {@code folded} axes are within what the file takes for one element, and have no names. */
    static List<String> of(AddressSpace source, GroupHierarchy hierarchy, long address, int all, int folded) {
        int axes = all - folded;
        Map<String, StoredAttribute> attributes = attributesOf(source, address);
        String[] names = new String[all];
        Arrays.fill(names, "");
        long[] scales = scalesOf(source, attributes, address, axes);
        for (int axis = 0; axis < axes; axis++) {
            names[axis] = hierarchy.nameOf(scales[axis]);
        }
        StoredAttribute labels = attributes.get("DIMENSION_LABELS");
        if (labels != null && labelsOf(source, labels) instanceof Value.Sequence sequence) {
            for (int axis = 0; axis < Math.min(axes, sequence.items().size()); axis++) {
                if (sequence.items().get(axis) instanceof Value.Text label
                        && !label.text().isEmpty()) {
                    names[axis] = label.text();
                }
            }
        }
        return Arrays.stream(names).allMatch(String::isEmpty) ? List.of() : List.of(names);
    }

    /** Labels in another encoding cost only themselves. */
    private static @Nullable Value labelsOf(AddressSpace source, StoredAttribute labels) {
        try {
            return ValueReader.read(source, labels);
        } catch (Refusal refusal) {
            return null;
        }
    }

    /** The address of each axis's scale, or undefined. */
    static long[] scalesOf(AddressSpace source, long address, int axes) {
        return scalesOf(source, attributesOf(source, address), address, axes);
    }

    private static Map<String, StoredAttribute> attributesOf(AddressSpace source, long address) {
        Map<String, StoredAttribute> attributes = new HashMap<>();
        StoredAttribute.forEach(source, address, each -> attributes.put(each.name(), each));
        return attributes;
    }

    private static long[] scalesOf(
            AddressSpace source, Map<String, StoredAttribute> attributes, long address, int axes) {
        long[] addresses = new long[axes];
        Arrays.fill(addresses, Cursor.UNDEFINED);
        StoredAttribute kind = attributes.get("CLASS");
        if (kind != null
                && kind.type(source) instanceof StoredType.FixedText
                && ValueReader.read(source, kind).equals(new Value.Text("DIMENSION_SCALE"))) {
            addresses[0] = address;
        }
        StoredAttribute scales = attributes.get("DIMENSION_LIST");
        if (scales != null
                && Arrays.equals(scales.space(source).shape(), new long[] {axes})
                && scales.type(source) instanceof StoredType.VariableList list
                && list.element() instanceof StoredType.Reference reference) {
            Cursor in = scales.data().copy();
            for (int axis = 0; axis < axes; axis++) {
                VariableData.Items attached = VariableData.follow(source, in.take(list.bytes()), reference.bytes());
                addresses[axis] = attached.count() == 0
                        ? addresses[axis]
                        : attached.bytes().address();
            }
        }
        return addresses;
    }
}
