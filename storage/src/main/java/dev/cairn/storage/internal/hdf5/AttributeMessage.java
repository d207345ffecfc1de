package dev.cairn.storage.internal.hdf5;

import dev.cairn.api.LimitException;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A version 3 attribute message that is known to fit its fields. */
record AttributeMessage(byte[] name, ValueForm form, byte[] datatype, boolean isNull) {
    private static final int VERSION = 3;
    private static final int UTF8 = 1;
    private static final int MAX_DATATYPE_BYTES = 0xffff;

    static AttributeMessage of(String name, Value value) {
        byte[] nameBytes = NamedMessages.encodeName(name);
        for (ValueForm.Irregular irregular : ValueForm.Irregular.values()) {
            ValueForm form = ValueForm.ofAttribute(value, irregular);
            Output datatype = new Output(0, 48);
            (form.type() instanceof Datatype.Grid grid ? grid.element() : form.type()).encode(datatype);
            if (datatype.size() <= MAX_DATATYPE_BYTES) {
                return new AttributeMessage(nameBytes, form, datatype.toArray(), value instanceof Value.Null);
            }
        }
        throw new LimitException("The attribute " + Names.quote(name) + " has so many members, or items of so many"
                + " different lengths, that its HDF5 datatype passes 64 KiB; flatten it, or store it as arrays");
    }

    void addTo(NamedMessages messages, GlobalHeap strings) {
        List<Integer> axes = form.type() instanceof Datatype.Grid grid ? grid.shape() : List.of();
        long[] shape = axes.stream().mapToLong(Integer::longValue).toArray();
        form.encode(start(messages, name, datatype, isNull ? null : shape), strings);
    }

    /** Adds a message up to its data, and returns where to append those. A null shape is a null dataspace. */
    static Output start(NamedMessages messages, byte[] name, byte[] datatype, long @Nullable [] shape) {
        Output out = messages.start(name);
        out.u8(VERSION).u8(0).u16(name.length + 1).u16(datatype.length);
        int dataspaceSize = out.skip(2);
        out.u8(UTF8).bytes(name).u8(0).bytes(datatype);
        int dataspace = out.size();
        Dataspace.encode(shape, out);
        out.set(dataspaceSize, out.size() - dataspace, 2);
        return out;
    }
}
