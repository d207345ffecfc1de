package dev.cairn.storage.internal.catalog;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Value;

/** The stored form of a {@link Value}. */
public final class ValueCodec {
    private static final int NULL = 0;
    private static final int SCALAR = 1;
    private static final int TEXT = 2;
    private static final int NUMBERS = 3;
    private static final int SEQUENCE = 4;
    private static final int STRUCT = 5;
    private static final int DICTIONARY = 6;

    /** Only in messages. */
    private static final int UNORDERED = 7;

    private ValueCodec() {}

    public static void encode(Encoder out, Value value) {
        if (value instanceof Value.Scalar scalar) {
            out.number(SCALAR).number(scalar.type().code()).signed(scalar.bits());
        } else if (value instanceof Value.Text text) {
            out.number(TEXT).text(text.text());
        } else if (value instanceof Value.Numbers numbers) {
            out.number(NUMBERS).number(numbers.type().code()).bytes(numbers.bytes());
        } else if (value instanceof Value.Sequence sequence) {
            out.number(SEQUENCE).list(sequence.items(), ValueCodec::encode);
        } else if (value instanceof Value.Struct struct) {
            out.number(STRUCT).map(struct.members(), ValueCodec::encode);
        } else if (value instanceof Value.Dictionary dictionary) {
            out.number(DICTIONARY).map(dictionary.entries(), ValueCodec::encode);
        } else if (value instanceof Value.Unordered unordered) {
            out.number(UNORDERED).list(unordered.items(), ValueCodec::encode);
        } else {
            out.number(NULL);
        }
    }

    public static Value decode(Decoder in) {
        int kind = in.integer();
        return switch (kind) {
            case NULL -> new Value.Null();
            case SCALAR -> new Value.Scalar(ElementType.ofCode(in.integer()), in.signed());
            case TEXT -> new Value.Text(in.text());
            case NUMBERS -> new Value.Numbers(ElementType.ofCode(in.integer()), in.bytes());
            case SEQUENCE -> new Value.Sequence(in.list(ValueCodec::decode));
            case STRUCT -> new Value.Struct(in.map(ValueCodec::decode));
            case DICTIONARY -> new Value.Dictionary(in.map(ValueCodec::decode));
            case UNORDERED -> new Value.Unordered(in.list(ValueCodec::decode));
            default -> throw new IllegalArgumentException("No value is of kind " + kind);
        };
    }
}
