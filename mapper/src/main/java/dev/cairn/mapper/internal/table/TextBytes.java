package dev.cairn.mapper.internal.table;

import dev.cairn.api.internal.Names;
import dev.cairn.mapper.internal.types.TextForm;
import java.nio.charset.StandardCharsets;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Turns texts into UTF-8. */
final class TextBytes implements UnaryOperator<Object> {
    private final Class<?> type;
    private final Place place;
    private final byte[][] constants;

    TextBytes(Class<?> type, Place place) {
        this.type = type;
        this.place = place;
        constants = Stream.of(type.isEnum() ? type.getEnumConstants() : new Object[0])
                .map(this::encode)
                .toArray(byte[][]::new);
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // It is never stored.
    public Object apply(Object value) {
        return type.cast(value) instanceof Enum<?> constant ? constants[constant.ordinal()] : encode(value);
    }

    private byte[] encode(Object value) {
        String text = TextForm.format(value);
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) == 0 || Character.isSurrogate(text.charAt(i))) {
                Names.text(text, Integer.MAX_VALUE, "In " + place.label() + ", the text");
                break;
            }
        }
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
