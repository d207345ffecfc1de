package dev.cairn.cli.series;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Writes XDMF 2: a collection in time, of collections in space, of one grid for each mesh. Values lie on its points. */
final class Xdmf {
    /** Stands at the start of the file, so that the command knows its own. */
    static final String WRITER = "cairn series";

    private final Xml xml;
    private final Step step;

    private Xdmf(Xml xml, Step step) {
        this.xml = xml;
        this.step = step;
    }

    static void write(List<Step> steps, OutputStream out) throws IOException {
        // A bare grid suits more of ParaView's filters than a collection, but VTK crops it to its size at the first
        // time.
        Set<Field.Mesh> first = meshesOf(steps.get(0)).keySet();
        boolean oneGrid = first.size() == 1
                && steps.stream().allMatch(step -> meshesOf(step).keySet().equals(first));
        Xml xml = new Xml(out);
        xml.open("Xdmf", "Version", "2.0");
        xml.leaf("Information", "", "Name", "Writer", "Value", WRITER);
        xml.open("Domain");
        xml.open("Grid", "Name", "series", "GridType", "Collection", "CollectionType", "Temporal");
        for (Step step : steps) {
            new Xdmf(xml, step).writeStep(oneGrid);
        }
        xml.close().close().close().flush();
    }

    private static Map<Field.Mesh, List<Field>> meshesOf(Step step) {
        return step.fields().stream()
                .collect(Collectors.groupingBy(Field::mesh, LinkedHashMap::new, Collectors.toList()));
    }

    private void writeStep(boolean oneGrid) throws IOException {
        if (!oneGrid) {
            xml.open(
                    "Grid",
                    "Name",
                    "checkpoint " + step.sequence(),
                    "GridType",
                    "Collection",
                    "CollectionType",
                    "Spatial");
            writeTime();
        }
        Set<String> groups = new HashSet<>();
        for (Map.Entry<Field.Mesh, List<Field>> grid : meshesOf(step).entrySet()) {
            Field.Mesh mesh = grid.getKey();
            // A further mesh of a group, such as that of the faces, is named after its first field.
            xml.open(
                    "Grid",
                    "Name",
                    groups.add(mesh.group())
                            ? mesh.group()
                            : grid.getValue().get(0).path(),
                    "GridType",
                    "Uniform");
            if (oneGrid) {
                writeTime();
            }
            writeMesh(mesh);
            for (Field field : grid.getValue()) {
                writeField(field);
            }
            xml.close();
        }
        if (!oneGrid) {
            xml.close();
        }
    }

    private void writeTime() throws IOException {
        xml.leaf("Time", "", "Value", Double.toString(step.time()));
    }

    private void writeMesh(Field.Mesh mesh) throws IOException {
        boolean regular = mesh.axes().stream().allMatch(axis -> axis.coordinates() == null);
        xml.leaf("Topology", "", "TopologyType", regular ? "3DCoRectMesh" : "3DRectMesh", "Dimensions", points(mesh));
        xml.open("Geometry", "GeometryType", regular ? "ORIGIN_DXDYDZ" : "VXVYVZ");
        if (regular) {
            numbers(double.class, "3", "0 0 0");
            numbers(double.class, "3", "1 1 1");
        } else {
            for (int i = 2; i >= 0; i--) {
                Field.Axis axis = mesh.axes().get(i);
                String length = Long.toString(axis.length());
                if (axis.coordinates() == null) {
                    numbers(
                            double.class,
                            length,
                            join(LongStream.range(0, axis.length()).boxed()));
                } else {
                    dataset(axis.type(), length, axis.coordinates());
                }
            }
        }
        xml.close();
    }

    private void writeField(Field field) throws IOException {
        long components = field.components();
        String points = points(field.mesh());
        if (components == 1) {
            openAttribute(field.name(), "Scalar");
            dataset(field.type(), points, field.path());
            xml.close();
        } else if (isVector(field)) {
            openAttribute(field.name(), "Vector");
            if (field.componentAxis().orElseThrow() > 0) {
                dataset(field.type(), points + " " + components, field.path());
            } else {
                xml.open(
                        "DataItem",
                        item(
                                field.type(),
                                points + " " + components,
                                "ItemType",
                                "Function",
                                "Function",
                                components == 2 ? "JOIN($0, $1)" : "JOIN($0, $1, $2)"));
                for (long component = 0; component < components; component++) {
                    component(field, component);
                }
                xml.close();
            }
            xml.close();
        } else {
            // No array has a slash in its name.
            for (long component = 0; component < components; component++) {
                openAttribute(field.name() + "/" + component, "Scalar");
                component(field, component);
                xml.close();
            }
        }
    }

    /** Components that come first are joined as doubles, which would round a long. */
    private static boolean isVector(Field field) {
        return field.components() <= 3 && (field.componentAxis().orElseThrow() > 0 || field.type() != long.class);
    }

    private void openAttribute(String name, String kind) throws IOException {
        xml.open("Attribute", "Name", name, "AttributeType", kind, "Center", "Node");
    }

    private void component(Field field, long component) throws IOException {
        int axes = field.shape().size();
        List<Long> start = new ArrayList<>(Collections.nCopies(axes, 0L));
        List<Long> count = new ArrayList<>(field.shape());
        start.set(field.componentAxis().orElseThrow(), component);
        count.set(field.componentAxis().orElseThrow(), 1L);
        xml.open("DataItem", item(field.type(), points(field.mesh()), "ItemType", "HyperSlab"));
        numbers(
                long.class,
                "3 " + axes,
                join(Stream.of(start, Collections.nCopies(axes, 1L), count).flatMap(List::stream)));
        dataset(field.type(), join(field.shape().stream()), field.path());
        xml.close();
    }

    private void numbers(Class<?> type, String dimensions, String values) throws IOException {
        xml.leaf("DataItem", values, item(type, dimensions, "Format", "XML"));
    }

    /** Readers trim spaces, and VTK all that is not ASCII, from both ends of a reference. A slash stops that. */
    private void dataset(Class<?> type, String dimensions, String path) throws IOException {
        String before = isTrimmed(step.file().charAt(0)) ? "./" : "";
        String after = isTrimmed(path.charAt(path.length() - 1)) ? "/" : "";
        xml.leaf("DataItem", before + step.file() + ":" + path + after, item(type, dimensions, "Format", "HDF"));
    }

    private static boolean isTrimmed(char c) {
        return c <= ' ' || c > '~';
    }

    /** The attributes of a data item. XDMF names no type of two bytes, so HDF5 widens those as it reads. */
    private static String[] item(Class<?> type, String dimensions, String... more) {
        String number = type == double.class || type == float.class
                ? "Float"
                : type == byte.class || type == boolean.class ? "Char" : "Int";
        String precision = type == double.class || type == long.class ? "8" : number.equals("Char") ? "1" : "4";
        return Stream.concat(
                        Stream.of(more),
                        Stream.of("NumberType", number, "Precision", precision, "Dimensions", dimensions))
                .toArray(String[]::new);
    }

    private static String points(Field.Mesh mesh) {
        return join(mesh.axes().stream().map(Field.Axis::length));
    }

    private static String join(Stream<Long> numbers) {
        return numbers.map(String::valueOf).collect(Collectors.joining(" "));
    }
}
