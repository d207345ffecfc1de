package dev.cairn.storage.internal.foreign;

import dev.cairn.api.Limits;
import dev.cairn.api.internal.Value;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.storage.internal.foreign.StoredType.NumberType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Makes the {@link Value} of one attribute. */
final class ValueReader {
    private static final long MAX_WEIGHT = 64 << 20;
    /** About what a value takes in memory besides its bytes. */
    private static final int VALUE_WEIGHT = 16;

    private static final int MAX_DEPTH = 8 * Limits.VALUE_DEPTH;

    private final AddressSpace source;
    private long weight;

    private ValueReader(AddressSpace source) {
        this.source = source;
    }

    static Value read(AddressSpace source, StoredAttribute attribute) {
        StoredDataspace space = attribute.space(source);
        if (space.isNull()) {
            return new Value.Null();
        }
        return read(source, attribute.type(source), space.shape(), attribute.data());
    }

    static Value read(AddressSpace source, StoredType type, long[] shape, Cursor in) {
        Cursor data = in.copy().take(Math.multiplyExact(Strided.product(shape), type.bytes()));
        Value value = new ValueReader(source).array(type, shape, 0, data, 0);
        return CairnForms.attribute(type, value);
    }

    private Value array(StoredType type, long[] shape, int axis, Cursor in, int depth) {
        if (axis == shape.length) {
            return element(type, in.take(type.bytes()), depth);
        }
        descend(depth);
        if (axis == shape.length - 1 && type instanceof NumberType number) {
            return numbers(number, shape[axis], in);
        }
        weigh(Math.multiplyExact(shape[axis], VALUE_WEIGHT));
        List<Value> items = new ArrayList<>();
        for (long i = 0; i < shape[axis]; i++) {
            items.add(array(type, shape, axis + 1, in, depth + 1));
        }
        return axis == shape.length - 1 ? CairnForms.list(type, items) : new Value.Sequence(items);
    }

    private Value element(StoredType type, Cursor in, int depth) {
        if (type instanceof NumberType number) {
            return numbers(number, 1, in).items().get(0);
        }
        if (type instanceof StoredType.FixedText fixed) {
            return text(in, fixed.padding());
        }
        if (type instanceof StoredType.VariableText) {
            return text(VariableData.follow(source, in, 1).bytes(), StoredType.FixedText.NULL_PADDED);
        }
        if (type instanceof StoredType.VariableList list) {
            VariableData.Items items =
                    VariableData.follow(source, in, list.element().bytes());
            return array(list.element(), new long[] {items.count()}, 0, items.bytes(), depth);
        }
        if (type instanceof StoredType.Grid grid) {
            return array(grid.element(), grid.shape(), 0, in, depth);
        }
        if (type instanceof StoredType.Compound compound) {
            descend(depth);
            weigh((long) VALUE_WEIGHT * compound.members().size());
            Map<String, Value> members = new LinkedHashMap<>();
            for (StoredType.Member member : compound.members()) {
                Cursor bytes =
                        in.copy().skip(member.offset()).take(member.type().bytes());
                Value value = CairnForms.part(member.type(), element(member.type(), bytes, depth + 1));
                Refusal.damagedUnless(members.put(member.name(), value) == null, "two members have one name");
            }
            return CairnForms.compound(members);
        }
        throw Refusal.unsupported("it holds references to objects; store their paths");
    }

    private Value.Numbers numbers(NumberType number, long count, Cursor in) {
        long length = Math.multiplyExact(count, number.type().bytes());
        weigh(length);
        byte[] bytes = Arrays.copyOf(in.bytes(count * number.width()), (int) length);
        number.convert(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN), (int) count);
        return new Value.Numbers(number.type(), bytes);
    }

    /** A text marked as ASCII is often UTF-8, so both are read as that. */
    private Value text(Cursor in, int padding) {
        weigh(in.remaining());
        byte[] bytes = in.bytes(in.remaining());
        int length = 0;
        while (length < bytes.length && (padding != StoredType.FixedText.NULL_TERMINATED || bytes[length] != 0)) {
            length++;
        }
        byte pad = padding == StoredType.FixedText.SPACE_PADDED ? (byte) ' ' : 0;
        while (length > 0 && (bytes[length - 1] == 0 || bytes[length - 1] == pad)) {
            length--;
        }
        try {
            return new Value.Text(StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes, 0, length))
                    .toString());
        } catch (CharacterCodingException e) {
            throw Refusal.unsupported("its text is neither ASCII nor UTF-8; store it as UTF-8");
        }
    }

    private static void descend(int depth) {
        if (depth > MAX_DEPTH) {
            throw Refusal.limit("it nests over " + MAX_DEPTH + " deep; flatten it");
        }
    }

    private void weigh(long bytes) {
        if (bytes > MAX_WEIGHT - weight) {
            throw Refusal.limit("its value is over 64 MiB; store it as a dataset");
        }
        weight += bytes;
        source.spend(bytes);
    }
}
