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
        final List<User> users = new ArrayList<>();

        Node(byte[] name, @Nullable Dataset dataset) {
            this.name = name;
            this.dataset = dataset;
        }
    }

    /** An axis of a dataset that a scale is attached to. */
    record User(Node dataset, int axis) {}

    private static final int GROUP_INFO = 0x0a;
    private static final int LINK_VERSION = 1;
    private static final int LINK_HAS_CHARSET = 0x10;
    private static final int UTF8 = 1;

    private final Output file;
    private final GlobalHeap strings;
    private final Map<Node, Long> foreseen;

    /** Those of the scales and their users. */
    final Map<Node, Long> addresses = new HashMap<>();

    private final NamedMessages links = new NamedMessages(NamedMessages.Kind.LINKS);
    private final NamedMessages attributes = new NamedMessages(NamedMessages.Kind.ATTRIBUTES);

    /** {@code foreseen} has the {@link #addresses} of an earlier pass, if there was one. */
    NodeEncoder(Output file, Map<Node, Long> foreseen) {
        this.foreseen = foreseen;
        this.file = file;
        this.strings = new GlobalHeap(file);
    }

    /** Appends an object and all below it, unless that is done, and returns the address of its header. */
    long encode(Node node) {
        Long known = addresses.get(node);
        if (known != null) {
            return known;
        }
        long[] scales = encodeAll(node.scales);
        long[] children = encodeAll(node.children);
        for (int i = 0; i < children.length; i++) {
            addHardLink(node.children.get(i).name, children[i]);
        }
        ScaleAttributes.add(node.scaleName, scales, attributes, strings);
        ScaleAttributes.addUsers(node.users, user -> foreseen.getOrDefault(user, 0L), attributes);
        for (AttributeMessage attribute : node.attributes.values()) {
            attribute.addTo(attributes, strings);
        }
        links.spill(file);
        attributes.spill(file);
        long address = header(node.dataset);
        if (node.scaleName != null || scales.length > 0) {
            addresses.put(node, address);
        }
        return address;
    }

    private long[] encodeAll(List<Node> nodes) {
        long[] headers = new long[nodes.size()];
        for (int i = 0; i < headers.length; i++) {
            headers[i] = encode(nodes.get(i));
        }
        return headers;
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
