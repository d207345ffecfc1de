package dev.cairn.storage.internal.foreign;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The messages of an object header, unparsed, so that one which cannot be read does not spoil the rest. */
final class Messages {
    static final int DATASPACE = 0x01;
    static final int LINK_INFO = 0x02;
    static final int DATATYPE = 0x03;
    static final int OLD_FILL_VALUE = 0x04;
    static final int FILL_VALUE = 0x05;
    static final int LINK = 0x06;
    static final int EXTERNAL_FILES = 0x07;
    static final int LAYOUT = 0x08;
    static final int FILTERS = 0x0b;
    static final int ATTRIBUTE = 0x0c;
    static final int SYMBOL_TABLE = 0x11;
    static final int ATTRIBUTE_INFO = 0x15;
    static final int CACHE_IMAGE = 0x18;
    /** The flag of a message whose body says where the real one is. */
    static final int SHARED = 0x02;

    private static final int NIL = 0x00;
    private static final int CONTINUATION = 0x10;
    private static final int MUST_BE_UNDERSTOOD = 0x80;
    private static final int HAS_CREATION_ORDER = 0x04;
    private static final int HAS_THRESHOLDS = 0x10;
    private static final int HAS_TIMES = 0x20;
    private static final int LONGEST_PREFIX = 34;
    private static final int OLD_PREFIX = 16;
    private static final int MESSAGE_WEIGHT = 32;

    private record Message(int type, int flags, Cursor body) {}

    private final AddressSpace source;
    private final List<Message> messages = new ArrayList<>();

    Messages(AddressSpace source, long address) {
        this.source = source;
        Cursor prefix = source.atMost(address, LONGEST_PREFIX);
        if (prefix.copy().u8() == 1) {
            addBlocks(source.at(address + OLD_PREFIX, prefix.skip(8).u32()), true, 0);
        } else {
            Refusal.damagedUnless(prefix.expect("OHDR").u8() == 2, "an object header has an unknown version");
            int flags = prefix.u8();
            prefix.skip(((flags & HAS_TIMES) != 0 ? 16 : 0) + ((flags & HAS_THRESHOLDS) != 0 ? 4 : 0));
            long size = prefix.count(1 << (flags & 3));
            Cursor block = source.sealed("OHDR", address, Math.addExact(prefix.position(), size));
            addBlocks(block.skip(block.remaining() - size), false, (flags & HAS_CREATION_ORDER) != 0 ? 2 : 0);
        }
    }

    private void addBlocks(Cursor first, boolean old, int orderBytes) {
        Deque<Cursor> blocks = new ArrayDeque<>(List.of(first));
        Set<Long> seen = new HashSet<>();
        while (!blocks.isEmpty()) {
            Cursor in = blocks.remove();
            while (in.remaining() >= (old ? 8 : 4 + orderBytes)) {
                int type = old ? in.u16() : in.u8();
                int size = in.u16();
                int flags = in.u8();
                Cursor body = in.skip(old ? 3 : orderBytes).take(size);
                Refusal.damagedUnless(!old || size % 8 == 0, "a header message is not aligned");
                if (type == CONTINUATION) {
                    long address = body.address();
                    long length = body.length();
                    Refusal.damagedUnless(seen.add(address), "an object header continues in a circle");
                    blocks.add(
                            old
                                    ? source.at(address, length)
                                    : source.sealed("OCHK", address, length - AddressSpace.CHECKSUM_BYTES));
                } else if (type > CACHE_IMAGE && (old || (flags & MUST_BE_UNDERSTOOD) != 0)) {
                    // An old header has no checksum, and this may be what is left of a message that matters.
                    throw Refusal.unsupported("its header has a message of the unknown type " + type
                            + "; unless the file is damaged, rewrite it with h5repack --low=0 --high=2 IN OUT");
                } else if (type != NIL) {
                    source.spend(MESSAGE_WEIGHT);
                    messages.add(new Message(type, flags, body));
                }
            }
        }
    }

    boolean has(int type) {
        return messages.stream().anyMatch(message -> message.type() == type);
    }

    List<Cursor> all(int type) {
        return messages.stream()
                .filter(message -> message.type() == type)
                .map(message -> (message.flags() & SHARED) == 0
                        ? message.body().copy()
                        : shared(source, message.body().copy(), type))
                .toList();
    }

    Cursor one(int type) {
        List<Cursor> found = all(type);
        if (found.size() != 1) {
            throw Refusal.damaged("its header has " + found.size() + " messages of type " + type);
        }
        return found.get(0);
    }

    /** Follows a reference to a message of another object, which is how a named datatype is used. */
    static Cursor shared(AddressSpace source, Cursor reference, int type) {
        int version = reference.version(1, 3, "shared message");
        if (reference.u8() == 1 && version == 3) {
            throw inSharedTable();
        }
        long address =
                reference.skip(version == 1 ? 6 + source.widths.length() : 0).address();
        return new Messages(source, address)
                .messages.stream()
                        .filter(message -> message.type() == type && (message.flags() & SHARED) == 0)
                        .findFirst()
                        .orElseThrow(() -> Refusal.damaged("a shared message is missing"))
                        .body();
    }

    static Refusal inSharedTable() {
        return Refusal.unsupported("its header is in the file's table of shared messages;"
                + " copy it to a new file with h5copy -p -i IN -o OUT -s PATH -d PATH");
    }
}
