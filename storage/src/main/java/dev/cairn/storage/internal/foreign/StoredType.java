package dev.cairn.storage.internal.foreign;

import java.util.List;

/** An HDF5 datatype that has a counterpart in Java. */
sealed interface StoredType
        permits NumberType,
                StoredType.FixedText,
                StoredType.VariableText,
                StoredType.VariableList,
                StoredType.Grid,
                StoredType.Compound,
                StoredType.Reference {
    /** Of one element in the file; never 0. */
    long bytes();

    record FixedText(long bytes, int padding) implements StoredType {
        static final int NULL_TERMINATED = 0;
        static final int NULL_PADDED = 1;
        static final int SPACE_PADDED = 2;
    }

    record VariableText(long bytes) implements StoredType {}

    record VariableList(long bytes, StoredType element) implements StoredType {}

    record Grid(long bytes, long[] shape, StoredType element) implements StoredType {}

    record Compound(long bytes, List<Member> members) implements StoredType {}

    record Member(String name, long offset, StoredType type) {}

    /** The address of an object header. */
    record Reference(long bytes) implements StoredType {}
}
