package dev.cairn.storage.internal.hdf5;

import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Value;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes values, and spells them out as the script does that follows the rules of {@link ValueForm} backwards. */
final class Values {
    static final Value NULL = new Value.Null();

    /** Prints a line for each attribute of each group under the root. */
    static final String SPELL_SCRIPT = """
            import h5py, numpy as np, sys
            def items(v):
                names = v.dtype.names
                if names is None:
                    return list(v)
                if names[0] == '0':
                    return [v[name] for name in names]
                groups = [iter(v[name]) for name in names[1:]]
                return [next(groups[form]) for form in v['form']]
            def spell(v):
                if isinstance(v, h5py.Empty):
                    return 'null'
                if isinstance(v, np.bytes_):
                    return v.decode()
                if isinstance(v, (str, bytes)):
                    return "'" + (v.encode() if isinstance(v, str) else v).hex()
                if isinstance(v, np.ndarray):
                    return '{}' if v.dtype.names and v.size == 0 else '[' + ','.join(map(spell, v)) + ']'
                if v.dtype.names is None:
                    return v.dtype.name + ':' + v.tobytes().hex()
                if v.dtype.names[0] in ('0', 'form'):
                    return '[' + ','.join(map(spell, items(v))) + ']'
                return '{' + ','.join(n.encode().hex() + '=' + spell(v[n]) for n in v.dtype.names) + '}'
            with h5py.File(sys.argv[1]) as f:
                for i in range(len(f)):
                    print(spell(f[str(i)].attrs['value']))
            """;

    /** NumPy's names, in the order of {@link ElementType}. */
    static final List<String> DTYPES =
            List.of("bool", "int8", "int16", "uint16", "int32", "int64", "float32", "float64");

    private static final HexFormat HEX = HexFormat.of();

    private Values() {}

    static Value integer(int value) {
        return new Value.Scalar(ElementType.INT, value);
    }

    static Value text(String text) {
        return new Value.Text(text);
    }

    static Value doubles(double... values) {
        ByteBuffer bytes = TestFile.buffer(8L * values.length);
        bytes.asDoubleBuffer().put(values);
        return new Value.Numbers(ElementType.DOUBLE, bytes.array());
    }

    static Value list(Value... items) {
        return new Value.Sequence(List.of(items));
    }

    static Value list(int count, IntFunction<Value> item) {
        return new Value.Sequence(IntStream.range(0, count).mapToObj(item).toList());
    }

    static Value struct(Value... members) {
        return new Value.Struct(named(members));
    }

    static Value map(Value... values) {
        return new Value.Dictionary(named(values));
    }

    /** A value whose structure comes from {@code seed}, so that one seed gives values of one form. */
    static Value random(long seed, Random content, int depth) {
        SplittableRandom structure = new SplittableRandom(seed);
        ElementType type = ElementType.ofCode(structure.nextInt(DTYPES.size()));
        int kind = structure.nextInt(depth == 0 ? 4 : 10);
        Value[] parts = new Value[structure.nextInt(4)];
        long shared = structure.nextLong();
        for (int i = 0; kind >= 4 && i < parts.length; i++) {
            parts[i] = random(kind >= 7 ? shared : structure.nextLong(), content, depth - 1);
        }
        return switch (kind) {
            case 0 -> NULL;
            case 1 -> new Value.Scalar(type, type == ElementType.BOOLEAN ? content.nextInt(2) : content.nextLong());
            case 2 -> text("é水x".repeat(content.nextInt(3)));
            case 3 -> numbers(type, parts.length, content);
            case 4 -> struct(parts);
            case 5, 7 -> map(parts);
            default -> list(parts);
        };
    }

    static Value.Numbers numbers(ElementType type, int count, Random content) {
        byte[] bytes = new byte[count * type.bytes()];
        content.nextBytes(bytes);
        for (int i = 0; type == ElementType.BOOLEAN && i < count; i++) {
            bytes[i] &= 1;
        }
        return new Value.Numbers(type, bytes);
    }

    static String spell(Value value) {
        if (value instanceof Value.Scalar scalar) {
            return spell(
                    scalar.type(), TestFile.buffer(8).putLong(scalar.bits()).array(), 0);
        }
        if (value instanceof Value.Text text) {
            return "'" + hex(text.text());
        }
        if (value instanceof Value.Numbers numbers) {
            return join(
                    "[]", IntStream.range(0, numbers.count()).mapToObj(i -> spell(numbers.type(), numbers.bytes(), i)));
        }
        if (value instanceof Value.Sequence sequence) {
            return join("[]", sequence.items().stream().map(Values::spell));
        }
        if (value instanceof Value.Struct struct) {
            return join("{}", struct.members().entrySet().stream().map(e -> member(e.getKey(), e.getValue())));
        }
        if (value instanceof Value.Dictionary map) {
            return join(
                    map.entries().isEmpty() ? "{}" : "[]",
                    map.entries().entrySet().stream()
                            .map(e -> join(
                                    "{}", Stream.of(member("key", text(e.getKey())), member("value", e.getValue())))));
        }
        return "null";
    }

    static String hex(String text) {
        return HEX.formatHex(text.getBytes(StandardCharsets.UTF_8));
    }

    private static String spell(ElementType type, byte[] bytes, int index) {
        return DTYPES.get(type.code()) + ":" + HEX.formatHex(bytes, index * type.bytes(), (index + 1) * type.bytes());
    }

    private static String member(String name, Value value) {
        return hex(name) + "=" + spell(value);
    }

    private static String join(String brackets, Stream<String> parts) {
        return parts.collect(Collectors.joining(",", brackets.substring(0, 1), brackets.substring(1)));
    }

    private static Map<String, Value> named(Value... values) {
        Map<String, Value> named = new LinkedHashMap<>();
        for (Value value : values) {
            named.put("ü" + (values.length - named.size()), value);
        }
        return named;
    }
}
