package dev.cairn.storage.internal.foreign;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** An attribute message, of which only the name has been parsed. */
record StoredAttribute(String name, int flags, Cursor typeMessage, Cursor spaceMessage, Cursor data) {
    private static final int NAME_RECORDS = 8;
    private static final int ID_BYTES = 8;
    private static final int SHARED_TYPE = 0x01;
    private static final int SHARED_SPACE = 0x02;

    /** Visits the attributes of an object, whether its header or a heap holds them. */
    static void forEach(AddressSpace source, long address, Consumer<StoredAttribute> action) {
        Messages header = new Messages(source, address);
        header.all(Messages.ATTRIBUTE).forEach(message -> action.accept(parse(message)));
        if (!header.has(Messages.ATTRIBUTE_INFO)) {
            return;
        }
        Cursor info = header.one(Messages.ATTRIBUTE_INFO);
        info.version(0, 0, "list of attributes");
        long heapAddress = info.skip((info.u8() & 1) * 2L).address();
        if (heapAddress != Cursor.UNDEFINED) {
            List<Cursor> ids = new ArrayList<>();
            new RecordTree(source, info.address(), NAME_RECORDS).forEach(record -> {
                ids.add(record.take(ID_BYTES));
                if ((record.u8() & Messages.SHARED) != 0) {
                    throw Messages.inSharedTable();
                }
            });
            new MessageHeap(source, heapAddress).forEach(ids, message -> action.accept(parse(message)));
        }
    }

    private static StoredAttribute parse(Cursor in) {
        int version = in.version(1, 3, "attribute");
        int flags = in.u8();
        int[] sizes = {in.u16(), in.u16(), in.u16()};
        in.skip(version == 3 ? 1 : 0);
        Cursor[] parts = new Cursor[sizes.length];
        for (int i = 0; i < sizes.length; i++) {
            parts[i] = in.take(sizes[i]);
            in.pad(version == 1 ? sizes[i] : 0);
        }
        return new StoredAttribute(parts[0].name(), version == 1 ? 0 : flags, parts[1], parts[2], in);
    }

    StoredType type(AddressSpace source) {
        Cursor in = typeMessage.copy();
        return TypeParser.parse((flags & SHARED_TYPE) == 0 ? in : Messages.shared(source, in, Messages.DATATYPE));
    }

    StoredDataspace space(AddressSpace source) {
        Cursor in = spaceMessage.copy();
        return StoredDataspace.parse(
                (flags & SHARED_SPACE) == 0 ? in : Messages.shared(source, in, Messages.DATASPACE));
    }
}
