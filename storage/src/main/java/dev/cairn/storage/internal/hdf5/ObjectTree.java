package dev.cairn.storage.internal.hdf5;

import dev.cairn.api.Compression;
import dev.cairn.api.LimitException;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.Value;
import dev.cairn.storage.internal.hdf5.NodeEncoder.Node;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All groups, dataset headers and attributes of a file, encoded as one run of bytes. The same calls give the same bytes.
 *
 * <p>Paths start with a slash, and their groups are implied. {@link ValueForm} says what a value becomes. Two objects at
 * one path, an object below a dataset and two attributes of one name are the caller's mistakes, and throw an
 * {@link IllegalArgumentException}.
 */
public final class ObjectTree {
    public record Column(String name, ElementType type) {}

    /** The bytes are in a little-endian heap buffer, from position 0 to its limit. */
    public record Encoded(ByteBuffer bytes, long rootAddress) {}

    private static final int TYPICAL_OBJECT_BYTES = 192;

    private final Node root = new Node(new byte[0], null);
    private final Map<String, Node> nodes = new HashMap<>(Map.of("/", root));

    /** Throws a {@link LimitException} if this attribute cannot be encoded. */
    public static void check(String name, Value value) {
        AttributeMessage.of(name, value);
    }

    public void group(String path) {
        groupAt(path);
    }

    /** Adds an attribute to a dataset that was added before, or else to a group. */
    public void attribute(String path, String name, Value value) {
        AttributeMessage message = AttributeMessage.of(name, value);
        Node node = nodes.get(path);
        if ((node == null ? add(path, null) : node).attributes.putIfAbsent(name, message) != null) {
            throw new IllegalArgumentException(Names.quote(path) + " already has the attribute " + Names.quote(name));
        }
    }

    /** Adds an array whose cells lie in row-major order at an address, which is -1 if it has no storage. */
    public void contiguous(String path, ElementType type, long[] shape, long address) {
        add(path, new DatasetMessages(new Datatype.Primitive(type), shape.clone(), null, Compression.NONE, address));
    }

    /**
     * Adds one of the program's arrays. Absent chunks read as 0.
     *
     * @param chunk null if it is contiguous
     * @param address of its cells or of the root of its {@link ChunkTree}, or -1 if it has none
     */
    public void array(ArrayDescription array, long @Nullable [] chunk, long address) {
        ArrayTraits traits = array.traits();
        if (chunk != null) {
            ChunkTree.checkChunk(array.shape(), chunk, traits.type().bytes());
        }

        add(
                array.path(),
                new DatasetMessages(
                        elementOf(traits),
                        traits.folded(array.shape()).clone(),
                        chunk == null ? null : traits.folded(chunk).clone(),
                        chunk == null ? Compression.NONE : array.compression(),
                        address));
    }

    private static Datatype elementOf(ArrayTraits traits) {
        Datatype number = new Datatype.Primitive(traits.type());
        return traits.form().folded() == 0
                ? number
                : traits.type().isFloating()
                        ? new Datatype.Compound(List.of("r", "i"), List.of(number, number))
                        : new Datatype.FixedText(traits.form().folded(), true);
    }

    /** Adds a {@link VirtualDataset}, with its {@link Mappings} unless it has none. */
    public void virtual(ArrayDescription array, @Nullable HeapObject mappings) {
        virtual(array, mappings, false);
    }

    /** The same, and with {@code fillsWithZero} the cells that nothing maps read as 0. */
    public void virtual(ArrayDescription array, @Nullable HeapObject mappings, boolean fillsWithZero) {
        ArrayTraits traits = array.traits();
        add(
                array.path(),
                new VirtualDataset(
                        traits.type(),
                        elementOf(traits),
                        traits.folded(array.shape()).clone(),
                        mappings,
                        fillsWithZero));
    }

    /** Adds a contiguous one-dimensional array of packed rows. */
    public void table(String path, List<Column> columns, long rows, long address) {
        Datatype row = new Datatype.Compound(
                columns.stream().map(Column::name).toList(),
                columns.stream()
                        .<Datatype>map(column -> new Datatype.Primitive(column.type()))
                        .toList());
        add(path, new DatasetMessages(row, new long[] {rows}, null, Compression.NONE, address));
    }

    /** Makes the dataset at a path the coordinates of an axis, or else adds an axis without any. */
    public void scale(String path, long length) {
        if (nodes.containsKey(path)) {
            nodeAt(path).scaleName = path.substring(path.lastIndexOf('/') + 1);
        } else {
            contiguous(path, ElementType.FLOAT, new long[] {length}, Output.UNDEFINED);
            nodeAt(path).scaleName = ScaleAttributes.withoutCoordinates(length);
        }
    }

    /** Gives each axis of a dataset a scale of its own group. */
    public void attachScales(String path, List<String> scales) {
        Node user = nodeAt(path);
        user.scales = scales.stream().map(this::nodeAt).toList();
        for (int axis = 0; axis < scales.size(); axis++) {
            user.scales.get(axis).users.add(new NodeEncoder.User(user, axis));
        }
    }

    private Node nodeAt(String path) {
        return Objects.requireNonNull(nodes.get(path), path);
    }

    /** Encodes everything for the place in the file that starts at {@code baseAddress}. */
    public Encoded encode(long baseAddress) {
        Output file = new Output(baseAddress, TYPICAL_OBJECT_BYTES * Math.min(nodes.size(), 1 << 20));
        NodeEncoder first = new NodeEncoder(file, Map.of());
        long rootAddress = first.encode(root);
        if (!first.addresses.isEmpty()) {
            // A scale and its users point to each other. No size depends on an address, so a second pass knows them
            // all.
            file.clear();
            new NodeEncoder(file, first.addresses).encode(root);
        }
        return new Encoded(file.toBuffer(), rootAddress);
    }

    private Node groupAt(String path) {
        Node node = nodes.get(path);
        if (node == null) {
            return add(path, null);
        }
        if (node.dataset != null) {
            throw new IllegalArgumentException(Names.quote(path) + " is a dataset, and cannot also be a group");
        }
        return node;
    }

    private Node add(String path, @Nullable Dataset dataset) {
        if (!path.startsWith("/") || path.startsWith("//")) {
            throw new IllegalArgumentException("The path " + Names.quote(path) + " must start with one slash");
        }
        int slash = path.lastIndexOf('/');
        Node node = new Node(NamedMessages.encodeName(path.substring(slash + 1)), dataset);
        Node parent = slash == 0 ? root : groupAt(path.substring(0, slash));
        if (nodes.putIfAbsent(path, node) != null) {
            throw new IllegalArgumentException("There is already an object at " + Names.quote(path));
        }
        parent.children.add(node);
        return node;
    }
}
