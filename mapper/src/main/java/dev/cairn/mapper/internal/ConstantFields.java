package dev.cairn.mapper.internal;

import dev.cairn.api.MappingException;
import dev.cairn.mapper.internal.types.Reflection;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;

/**
 * Finds fields such as {@code final int n = 5}. The compiler puts their value wherever they are read, so the program
 * would not see a loaded one. Only the class file tells them from other final fields.
 */
final class ConstantFields {
    private ConstantFields() {}

    static boolean isConstant(Field field) {
        Class<?> owner = field.getDeclaringClass();
        if (!Modifier.isFinal(field.getModifiers())
                || owner.isRecord()
                || !(field.getType().isPrimitive() || field.getType() == String.class)) {
            return false;
        }
        try (InputStream file = owner.getResourceAsStream("/" + owner.getName().replace('.', '/') + ".class")) {
            return file != null
                    && hasConstantValue(new DataInputStream(new BufferedInputStream(file)), field.getName());
        } catch (IOException e) {
            throw new MappingException(
                    Reflection.nameOf(field) + " may be a compile-time constant, as its class file is unreadable;"
                            + " remove its final modifier",
                    e);
        }
    }

    /** Follows chapter 4 of the Java Virtual Machine Specification as far as the fields. */
    private static boolean hasConstantValue(DataInputStream in, String fieldName) throws IOException {
        in.skipNBytes(8); // magic and version
        String[] texts = readConstantPool(in);
        in.skipNBytes(6); // flags, this class and its superclass
        in.skipNBytes(2L * in.readUnsignedShort()); // interfaces
        for (int fields = in.readUnsignedShort(); fields > 0; fields--) {
            in.skipNBytes(2); // flags
            String name = texts[in.readUnsignedShort()];
            in.skipNBytes(2); // type
            for (int attributes = in.readUnsignedShort(); attributes > 0; attributes--) {
                if (texts[in.readUnsignedShort()].equals("ConstantValue") && name.equals(fieldName)) {
                    return true;
                }
                in.skipNBytes(Integer.toUnsignedLong(in.readInt()));
            }
        }
        return false;
    }

    private static String[] readConstantPool(DataInputStream in) throws IOException {
        String[] texts = new String[in.readUnsignedShort()];
        for (int index = 1; index < texts.length; index++) {
            int tag = in.readUnsignedByte();
            switch (tag) {
                case 1 -> texts[index] = in.readUTF();
                case 7, 8, 16, 19, 20 -> in.skipNBytes(2);
                case 15 -> in.skipNBytes(3);
                case 3, 4, 9, 10, 11, 12, 17, 18 -> in.skipNBytes(4);
                case 5, 6 -> {
                    in.skipNBytes(8);
                    index++; // a long or a double takes two entries
                }
                default -> throw new IOException("Unknown constant pool tag " + tag);
            }
        }
        return texts;
    }
}
