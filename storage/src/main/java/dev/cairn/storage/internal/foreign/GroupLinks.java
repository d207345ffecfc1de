package dev.cairn.storage.internal.foreign;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Lists a group in any of its three forms: a symbol table, link messages, or a heap of those. */
final class GroupLinks {
    private static final int NAME_RECORDS = 5;
    private static final int ID_BYTES = 7;
    private static final int HAS_CREATION_ORDER = 0x04;
    private static final int HAS_KIND = 0x08;
    private static final int HAS_CHARSET = 0x10;
    private static final int HARD = 0;
    private static final int SOFT = 1;
    private static final int SOFT_SYMBOL = 2;
    private static final int LINK_WEIGHT = 32;

    private final AddressSpace source;
    private final Map<String, Link> links = new TreeMap<>();

    private GroupLinks(AddressSpace source, Messages header) {
        this.source = source;
        if (header.has(Messages.LINK_INFO)) {
            addMessages(header);
        } else {
            addSymbolTable(header.one(Messages.SYMBOL_TABLE));
        }
    }

    static boolean isGroup(Messages header) {
        return header.has(Messages.LINK_INFO) || header.has(Messages.SYMBOL_TABLE);
    }

    static Map<String, Link> of(AddressSpace source, Messages header) {
        return new GroupLinks(source, header).links;
    }

    private void addMessages(Messages header) {
        Cursor info = header.one(Messages.LINK_INFO);
        info.version(0, 0, "group");
        long heapAddress = info.skip((info.u8() & 1) * 8L).address();
        if (heapAddress == Cursor.UNDEFINED) {
            header.all(Messages.LINK).forEach(this::addMessage);
        } else {
            List<Cursor> ids = new ArrayList<>();
            new RecordTree(source, info.address(), NAME_RECORDS)
                    .forEach(record -> ids.add(record.skip(4).take(ID_BYTES)));
            new MessageHeap(source, heapAddress).forEach(ids, this::addMessage);
        }
    }

    private void addMessage(Cursor in) {
        in.version(1, 1, "link");
        int flags = in.u8();
        int kind = (flags & HAS_KIND) != 0 ? in.u8() : HARD;
        in.skip(((flags & HAS_CREATION_ORDER) != 0 ? 8 : 0) + ((flags & HAS_CHARSET) != 0 ? 1 : 0));
        String name = in.name(in.count(1 << (flags & 3)));
        Link link = switch (kind) {
            case HARD -> new Link.Hard(in.address());
            case SOFT -> soft(in.name(in.u16()));
            default -> new Link.Outside();
        };
        add(name, link);
    }

    private void addSymbolTable(Cursor table) {
        long tree = table.address();
        Cursor heap = source.atMost(table.address(), 32).expect("HEAP").skip(4);
        long size = heap.length();
        Cursor names = source.at(heap.skip(source.widths.length()).address(), size);
        addNode(tree, 1 << Byte.SIZE, names, new HashSet<>());
    }

    private void addNode(long address, int parentLevel, Cursor names, Set<Long> seen) {
        Cursor.Widths widths = source.widths;
        Cursor head = source.at(address, 8).expect("TREE");
        int type = head.u8();
        int level = head.u8();
        long count = head.u16();
        Refusal.damagedUnless(type == 0 && level < parentLevel && seen.add(address), "a group's B-tree is no tree");
        Cursor in = source.at(address + 8 + 2L * widths.address(), count * (widths.length() + widths.address()));
        while (in.remaining() > 0) {
            long child = in.skip(widths.length()).address();
            if (level > 0) {
                addNode(child, level, names, seen);
            } else {
                addSymbols(child, names);
            }
        }
    }

    private void addSymbols(long address, Cursor names) {
        long count = source.at(address, 8).expect("SNOD").skip(2).u16();
        Cursor in = source.at(address + 8, count * (source.widths.length() + source.widths.address() + 24));
        while (in.remaining() > 0) {
            String name = names.copy().skip(in.length()).name();
            long header = in.address();
            boolean isSoft = in.u32() == SOFT_SYMBOL;
            long target = in.skip(4).take(16).u32();
            add(name, isSoft ? soft(names.copy().skip(target).name()) : new Link.Hard(header));
        }
    }

    private Link soft(String path) {
        source.spend(path.length());
        return new Link.Soft(path);
    }

    private void add(String name, Link link) {
        source.spend(LINK_WEIGHT + name.length());
        Refusal.damagedUnless(
                !name.isEmpty() && name.indexOf('/') < 0 && links.put(name, link) == null,
                "a link's name is empty, has a slash or occurs twice");
    }

    /** Where a name in a group leads. */
    sealed interface Link {
        record Hard(long address) implements Link {}

        record Soft(String path) implements Link {}

        /** An external or user-defined link. */
        record Outside() implements Link {}
    }
}
