package dev.cairn.storage.internal.hdf5;

import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The form that a {@link Value} takes in HDF5.
 *
 * <ul>
 *   <li>A {@code boolean} is the enum {@code FALSE}, {@code TRUE} over int8, which h5py reads as a NumPy bool. A
 *       {@code byte}, {@code short}, {@code int} or {@code long} is a signed integer, a {@code char} is a uint16, and a
 *       {@code float} or {@code double} is IEEE 754. All are little-endian.
 *   <li>A text is a variable-length UTF-8 string.
 *   <li>A record is a packed compound, with its members in order.
 *   <li>A list or an array whose items all have one form adds an axis: to the attribute's shape, or inside a compound
 *       to an array type. So a rectangular {@code double[][]} has two axes.
 *   <li>A map is the list of its entries, each a compound of {@code key} and {@code value}.
 *   <li>A list whose items differ in form (rows of several lengths, nulls among strings) is a compound with one member
 *       for each item, named {@code 0}, {@code 1} and so on. In h5py, {@code value[i]} is item {@code i} either way.
 *   <li>HDF5 limits a datatype to 64 KiB, which is about 1,500 such members. In an attribute that would pass this, each
 *       of those lists is sorted by form instead. Its members {@code 0}, {@code 1} and so on each list the items of one
 *       form, in order, and a first member {@code form}, of int32, says for each item which of them holds it. A value
 *       whose datatype is still too large is refused.
 *   <li>A null attribute has a null dataspace ({@code h5py.Empty}), and an empty list, array or map has the shape (0).
 *   <li>HDF5 has no member of size 0. So a null, an empty list or array, and an empty map inside another value are the
 *       fixed-length ASCII strings <code>null</code>, <code>[]</code> and <code>{}</code>. A record with no members is
 *       <code>{}</code> anywhere. A text never has a fixed length, so none is mistaken for these.
 * </ul>
 *
 * @param leaf the scalar, numbers or text that this form stores; null if it stores its parts
 */
record ValueForm(Datatype type, @Nullable Value leaf, List<ValueForm> parts) {
    /** What becomes of a list whose items differ in form. */
    enum Irregular {
        MEMBER_PER_ITEM,
        MEMBER_PER_FORM
    }

    private static final ValueForm NULL = marker("null");
    private static final ValueForm EMPTY_LIST = marker("[]");
    private static final ValueForm EMPTY_MAP = marker("{}");
    private static final List<String> ENTRY = List.of("key", "value");

    /** The form of a whole attribute. Only here may an axis have the length 0. */
    static ValueForm ofAttribute(Value value, Irregular irregular) {
        if (value instanceof Value.Null) {
            return new ValueForm(new Datatype.Primitive(ElementType.BYTE), null, List.of());
        }
        if (value instanceof Value.Numbers numbers) {
            return numbers(numbers);
        }
        if (value instanceof Value.Sequence sequence && sequence.items().isEmpty()) {
            return none(Datatype.TEXT);
        }
        if (value instanceof Value.Dictionary map && map.entries().isEmpty()) {
            return none(new Datatype.Compound(ENTRY, List.of(Datatype.TEXT, Datatype.TEXT)));
        }
        return of(value, irregular);
    }

    /** Appends the value's bytes. */
    void encode(Output out, GlobalHeap strings) {
        if (leaf instanceof Value.Scalar scalar) {
            out.number(scalar.bits(), scalar.type().bytes());
        } else if (leaf instanceof Value.Numbers numbers) {
            out.bytes(numbers.bytes());
        } else if (leaf instanceof Value.Text text) {
            if (type instanceof Datatype.FixedText) {
                out.ascii(text.text());
            } else {
                strings.add(text.text(), out);
            }
        } else {
            for (ValueForm part : parts) {
                part.encode(out, strings);
            }
        }
    }

    private static ValueForm of(Value value, Irregular irregular) {
        if (value instanceof Value.Scalar scalar) {
            return new ValueForm(new Datatype.Primitive(scalar.type()), scalar, List.of());
        }
        if (value instanceof Value.Text) {
            return new ValueForm(Datatype.TEXT, value, List.of());
        }
        if (value instanceof Value.Numbers numbers) {
            return numbers.count() == 0 ? EMPTY_LIST : numbers(numbers);
        }
        if (value instanceof Value.Sequence sequence) {
            return sequence.items().isEmpty() ? EMPTY_LIST : list(each(sequence.items(), irregular), irregular);
        }
        if (value instanceof Value.Struct struct) {
            Map<String, Value> members = struct.members();
            return members.isEmpty()
                    ? EMPTY_MAP
                    : compound(List.copyOf(members.keySet()), each(members.values(), irregular));
        }
        if (value instanceof Value.Dictionary map) {
            List<ValueForm> entries = new ArrayList<>(map.entries().size());
            map.entries()
                    .forEach((key, item) ->
                            entries.add(compound(ENTRY, each(List.of(new Value.Text(key), item), irregular))));
            return entries.isEmpty() ? EMPTY_MAP : list(entries, irregular);
        }
        return NULL;
    }

    private static List<ValueForm> each(Collection<Value> values, Irregular irregular) {
        List<ValueForm> forms = new ArrayList<>(values.size());
        for (Value value : values) {
            forms.add(of(value, irregular));
        }
        return forms;
    }

    private static ValueForm list(List<ValueForm> items, Irregular irregular) {
        Datatype first = items.get(0).type;
        for (ValueForm item : items) {
            if (!item.type.equals(first)) {
                return irregular == Irregular.MEMBER_PER_ITEM
                        ? compound(numerals(items.size()), items)
                        : sortedByForm(items);
            }
        }
        return grid(items);
    }

    private static ValueForm sortedByForm(List<ValueForm> items) {
        Map<Datatype, Integer> indices = new HashMap<>();
        List<List<ValueForm>> groups = new ArrayList<>();
        Output forms = new Output(0, 0);
        for (ValueForm item : items) {
            int index = indices.computeIfAbsent(item.type, type -> groups.size());
            if (index == groups.size()) {
                groups.add(new ArrayList<>());
            }
            groups.get(index).add(item);
            forms.u32(index);
        }
        List<String> names = numerals(groups.size());
        names.add(0, "form");
        List<ValueForm> members = new ArrayList<>();
        members.add(numbers(new Value.Numbers(ElementType.INT, forms.toArray())));
        groups.forEach(group -> members.add(grid(group)));
        return compound(names, members);
    }

    private static List<String> numerals(int count) {
        List<String> names = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            names.add(Integer.toString(i));
        }
        return names;
    }

    private static ValueForm grid(List<ValueForm> items) {
        return new ValueForm(Datatype.Grid.of(items.size(), items.get(0).type), null, items);
    }

    private static ValueForm compound(List<String> names, List<ValueForm> members) {
        List<Datatype> types = new ArrayList<>(members.size());
        for (ValueForm member : members) {
            types.add(member.type);
        }
        return new ValueForm(new Datatype.Compound(names, types), null, members);
    }

    private static ValueForm numbers(Value.Numbers numbers) {
        Datatype element = new Datatype.Primitive(numbers.type());
        return new ValueForm(Datatype.Grid.of(numbers.count(), element), numbers, List.of());
    }

    private static ValueForm none(Datatype element) {
        return new ValueForm(Datatype.Grid.of(0, element), null, List.of());
    }

    private static ValueForm marker(String text) {
        return new ValueForm(new Datatype.FixedText(text.length(), false), new Value.Text(text), List.of());
    }
}
