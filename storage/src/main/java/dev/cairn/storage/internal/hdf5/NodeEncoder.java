package dev.cairn.storage.internal.hdf5;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Appends objects to a file, each after all that it points to, so that every address is known when it is needed. */
final class NodeEncoder {
    /** A group, which has no dataset, or a dataset. */
    static final class Node {
        final byte[] name;
        final @Nullable Dataset dataset;
        final List<Node> children = new ArrayList<>();
        final Map<String, AttributeMessage> attributes = new LinkedHashMap<>(4);

        /** Null unless this is a dimension scale. */
        @Nullable
        String scaleName;

        List<Node> scales = List.of();

        Node(byte[] name, @Nullable Dataset dataset) {
            this.name = name;
            this.dataset = dataset;
        }
    }

    private static final int GROUP_INFO = 0x0a;
    private static final int LINK_VERSION = 1;
    private static final int LINK_HAS_CHARSET = 0x10;
    private static final int UTF8 = 1;

    private final Output file;
    private final GlobalHeap strings;
    private final Map<Node, Long> scaleAddresses = new HashMap<>();
    private final NamedMessages links = new NamedMessages(NamedMessages.Kind.LINKS);
    private final NamedMessages attributes = new NamedMessages(NamedMessages.Kind.ATTRIBUTES);

    NodeEncoder(Output file) {
        this.file = file;
        this.strings = new GlobalHeap(file);
    }

    /** Appends an object and all below it, unless that is done, and returns the address of its header. */
    long encode(Node node) {
        Long known = scaleAddresses.get(node);
        if (known != null) {
            return known;
        }
        long[] scales = node.scales.stream().mapToLong(this::encode).toArray();
        long[] addresses = node.children.stream().mapToLong(this::encode).toArray();
        for (int i = 0; i < addresses.length; i++) {
            addHardLink(node.children.get(i).name, addresses[i]);
        }
        ScaleAttributes.add(node.scaleName, scales, attributes, strings);
        for (AttributeMessage attribute : node.attributes.values()) {
            attribute.addTo(attributes, strings);
        }
        links.spill(file);
        attributes.spill(file);
        long address = header(node.dataset);
        if (node.scaleName != null) {
            scaleAddresses.put(node, address);
        }
        return address;
    }

    private void addHardLink(byte[] name, long address) {
        int lengthBytes = Output.widthOf(name.length);
        Output link = links.start(name).u8(LINK_VERSION).u8(LINK_HAS_CHARSET | (lengthBytes - 1));
        link.u8(UTF8).number(name.length, lengthBytes).bytes(name).u64(address);
    }

    private long header(@Nullable Dataset dataset) {
        ObjectHeader header = dataset == null ? new ObjectHeader(file) : dataset.startHeader(file, strings);
        if (dataset == null) {
            header.message(GROUP_INFO).u8(0).u8(0); // version, and no flags: all defaults
            links.moveTo(header);
        }
        if (attributes.count() > 0) {
            attributes.moveTo(header);
        }
        return header.end();
    }
}
