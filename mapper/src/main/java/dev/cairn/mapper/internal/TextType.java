package dev.cairn.mapper.internal;

import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.Value;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A string, or a type that is stored as one. */
record TextType(Class<?> type, Function<String, Object> parse) implements ValueType {
    private static final Map<Class<?>, Function<String, Object>> PARSERS = Map.of(
            String.class, text -> text,
            Instant.class, Instant::parse,
            Duration.class, Duration::parse,
            UUID.class, UUID::fromString);

    /** Null for a class that is not stored as text. */
    static @Nullable TextType of(Class<?> type) {
        if (type.isEnum()) {
            return ofEnum(type);
        }
        Function<String, Object> parser = PARSERS.get(type);
        return parser == null ? null : new TextType(type, parser);
    }

    private static TextType ofEnum(Class<?> type) {
        Map<String, Object> constants =
                Stream.of(type.getEnumConstants()).collect(Collectors.toMap(TextType::format, Object.class::cast));
        return new TextType(
                type, text -> Optional.ofNullable(constants.get(text)).orElseThrow(IllegalArgumentException::new));
    }

    private static String format(Object value) {
        return value instanceof Enum<?> constant ? constant.name() : value.toString();
    }

    @Override
    public Value encode(Object value, ValueEncoder encoder) {
        return new Value.Text(encoder.text(format(type.cast(value))));
    }

    @Override
    public Value adapt(Value stored, Adapter adapter) {
        if (!(stored instanceof Value.Text text)) {
            throw adapter.mismatch(stored, this);
        }
        try {
            return new Value.Text(format(parse.apply(text.text())));
        } catch (IllegalArgumentException | DateTimeException e) {
            throw type.isEnum()
                    ? adapter.refuse("is stored as " + Names.quote(text.text()) + ", which is no constant of " + this
                            + "; add it to the enum")
                    : adapter.mismatch(stored, this);
        }
    }

    @Override
    public Object decode(Value value) {
        return parse.apply(((Value.Text) value).text());
    }

    @Override
    public String toString() {
        return type.getSimpleName();
    }
}
