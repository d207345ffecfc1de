package dev.cairn.mapper.internal.types;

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
public record TextForm(Class<?> type, Function<String, Object> parser) {
    private static final Map<Class<?>, Function<String, Object>> PARSERS = Map.of(
            String.class, text -> text,
            Instant.class, Instant::parse,
            Duration.class, Duration::parse,
            UUID.class, UUID::fromString);

    /** Null for a class that is not stored as text. */
    public static @Nullable TextForm of(Class<?> type) {
        Function<String, Object> parser = PARSERS.get(type);
        if (type.isEnum()) {
            Map<String, Object> constants =
                    Stream.of(type.getEnumConstants()).collect(Collectors.toMap(TextForm::format, Object.class::cast));
            parser = text -> Optional.ofNullable(constants.get(text)).orElseThrow(IllegalArgumentException::new);
        }
        return parser == null ? null : new TextForm(type, parser);
    }

    public static String format(Object value) {
        return value instanceof Enum<?> constant ? constant.name() : value.toString();
    }

    /** Null if the text is no value of this type. */
    public @Nullable Object parse(String text) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException | DateTimeException e) {
            return null;
        }
    }
}
