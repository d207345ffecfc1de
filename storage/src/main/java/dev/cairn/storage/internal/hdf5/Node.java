package dev.cairn.storage.internal.hdf5;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A group or a dataset of an {@link ObjectTree}. */
final class Node {
    private final byte[] name;
    private final @Nullable Dataset dataset;
    private final List<Node> children = new ArrayList<>();
    private @Nullable Map<String, AttributeMessage> attributes;
    private @Nullable String scaleName;
    private List<Node> scales = List.of();

    Node(byte[] name, @Nullable Dataset dataset) {
        this.name = name;
        this.dataset = dataset;
    }

    byte[] name() {
        return name;
    }

    /** Null for a group. */
    @Nullable
    Dataset dataset() {
        return dataset;
    }

    List<Node> children() {
        return children;
    }

    Collection<AttributeMessage> attributes() {
        return attributes == null ? List.of() : attributes.values();
    }

    /** Null unless this is a dimension scale. */
    @Nullable
    String scaleName() {
        return scaleName;
    }

    void makeScale(String shownName) {
        scaleName = shownName;
    }

    List<Node> scales() {
        return scales;
    }

    void attach(List<Node> ofAxes) {
        scales = ofAxes;
    }

    /** Returns false if the name is taken. */
    boolean addAttribute(String attributeName, AttributeMessage message) {
        if (attributes == null) {
            attributes = new LinkedHashMap<>(4);
        }
        return attributes.putIfAbsent(attributeName, message) == null;
    }
}
