package dev.cairn.mapper.internal.types;

import java.io.IOException;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;

/** Streams that pass the serial fields of one object in memory. They neither write nor read a byte. */
final class SerialFields {
    private SerialFields() {}

    /** The fields that the first {@code writeObject} of an object's classes puts. */
    static Map<String, Object> of(Object serializable) throws IOException {
        Map<String, Object> fields = new HashMap<>();
        try (java.io.ObjectOutputStream out = new java.io.ObjectOutputStream(OutputStream.nullOutputStream()) {
            @Override
            public PutField putFields() {
                return new Taken(fields);
            }

            @Override
            public void writeFields() {}
        }) {
            out.writeObject(serializable);
        }
        return fields;
    }

    /** A stream for an object's {@code readObject}. */
    static java.io.ObjectInputStream giving(Map<String, Object> fields) throws IOException {
        return new java.io.ObjectInputStream() {
            @Override
            public GetField readFields() {
                return new Given(fields);
            }
        };
    }

    private static final class Taken extends java.io.ObjectOutputStream.PutField {
        private final Map<String, Object> fields;

        Taken(Map<String, Object> fields) {
            this.fields = fields;
        }

        @Override
        public void put(String name, boolean value) {
            fields.putIfAbsent(name, value);
        }

        @Override
        public void put(String name, byte value) {
            fields.putIfAbsent(name, value);
        }

        @Override
        public void put(String name, char value) {
            fields.putIfAbsent(name, value);
        }

        @Override
        public void put(String name, short value) {
            fields.putIfAbsent(name, value);
        }

        @Override
        public void put(String name, int value) {
            fields.putIfAbsent(name, value);
        }

        @Override
        public void put(String name, long value) {
            fields.putIfAbsent(name, value);
        }

        @Override
        public void put(String name, float value) {
            fields.putIfAbsent(name, value);
        }

        @Override
        public void put(String name, double value) {
            fields.putIfAbsent(name, value);
        }

        @Override
        public void put(String name, Object value) {
            fields.putIfAbsent(name, value);
        }

        @Override
        @Deprecated
        public void write(java.io.ObjectOutput out) {}
    }

    private static final class Given extends java.io.ObjectInputStream.GetField {
        private final Map<String, Object> fields;

        Given(Map<String, Object> fields) {
            this.fields = fields;
        }

        @Override
        public ObjectStreamClass getObjectStreamClass() {
            throw new UnsupportedOperationException("No class is described");
        }

        @Override
        public boolean defaulted(String name) {
            return !fields.containsKey(name);
        }

        @Override
        public boolean get(String name, boolean absent) {
            return (boolean) fields.getOrDefault(name, absent);
        }

        @Override
        public byte get(String name, byte absent) {
            return (byte) fields.getOrDefault(name, absent);
        }

        @Override
        public char get(String name, char absent) {
            return (char) fields.getOrDefault(name, absent);
        }

        @Override
        public short get(String name, short absent) {
            return (short) fields.getOrDefault(name, absent);
        }

        @Override
        public int get(String name, int absent) {
            return (int) fields.getOrDefault(name, absent);
        }

        @Override
        public long get(String name, long absent) {
            return (long) fields.getOrDefault(name, absent);
        }

        @Override
        public float get(String name, float absent) {
            return (float) fields.getOrDefault(name, absent);
        }

        @Override
        public double get(String name, double absent) {
            return (double) fields.getOrDefault(name, absent);
        }

        @Override
        public Object get(String name, Object absent) {
            return fields.getOrDefault(name, absent);
        }
    }
}
