package dev.cairn.cli.series;

import dev.cairn.cli.support.Quantity;
import dev.cairn.session.ComponentFile;
import dev.cairn.session.ComponentFile.Component;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Writes XDMF 2: a collection in time, of collections in space, of one grid for each mesh.  */
final class Xdmf {
    /** Stands at the start of the file, so that the command knows its own. */
    static final String WRITER = "cairn series";

    /** Their numbers take 256 MiB. */
    private static final int MAX_VERTICES = 1 << 26;

    private final Xml xml;
    private final Step step;

    private final Views views;

    /** ParaView's default reader passes over XDMF's own functions and slices, so HDF5 splits and joins components. */
    record Views(String name, ComponentFile file) {}

    private Xdmf(Xml xml, Step step, Views views) {
        this.views = views;
        this.xml = xml;
        this.step = step;
    }

    static void write(List<Step> steps, Views views, OutputStream out) throws IOException {
        // A bare grid suits more of ParaView's filters than a collection, but VTK crops it to its size at the first
        // time.
        Set<Mesh> first = meshesOf(steps.get(0)).keySet();
        boolean oneGrid = first.size() == 1
                && steps.stream().allMatch(step -> meshesOf(step).keySet().equals(first));
        Xml xml = new Xml(out);
        xml.open("Xdmf", "Version", "2.0");
        xml.open("Domain");
        // ParaView aborts on any element before the domain.
        xml.leaf("Information", "", "Name", "Writer", "Value", WRITER);
        xml.open("Grid", "Name", "series", "GridType", "Collection", "CollectionType", "Temporal");
        for (Step step : steps) {
            new Xdmf(xml, step, views).writeStep(oneGrid);
        }
        xml.close().close().close().flush();
    }

    private static Map<Mesh, List<Field>> meshesOf(Step step) {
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
        for (Map.Entry<Mesh, List<Field>> grid : meshesOf(step).entrySet()) {
            Mesh mesh = grid.getKey();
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
            if (mesh instanceof Mesh.Cloud cloud) {
                writeCloud(cloud);
            } else {
                writeGrid((Mesh.Grid) mesh);
            }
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

    private void writeGrid(Mesh.Grid mesh) throws IOException {
        boolean regular = mesh.axes().stream().allMatch(axis -> axis.coordinates() == null);
        xml.leaf(
                "Topology",
                "",
                "TopologyType",
                regular ? "3DCoRectMesh" : "3DRectMesh",
                "Dimensions",
                join(mesh.points().stream()));
        xml.open("Geometry", "GeometryType", regular ? "ORIGIN_DXDYDZ" : "VXVYVZ");
        if (regular) {
            numbers(double.class, "3", join(mesh.axes().stream().map(axis -> text(axis.origin()))));
            numbers(double.class, "3", join(mesh.axes().stream().map(axis -> text(axis.spacing()))));
        } else {
            for (int i = 2; i >= 0; i--) {
                Mesh.Axis axis = mesh.axes().get(i);
                String length = Long.toString(axis.length());
                if (axis.coordinates() == null) {
                    numbers(
                            double.class,
                            length,
                            join(LongStream.range(0, axis.length())
                                    .mapToObj(cell -> text(axis.origin() + (double) cell * axis.spacing()))));
                } else {
                    dataset(
                            axis.coordinates().type(),
                            length,
                            axis.coordinates().array());
                }
            }
        }
        xml.close();
    }

    private static String text(double number) {
        return Double.toString(number).replaceFirst("\\.0$", "");
    }

    private void writeCloud(Mesh.Cloud cloud) throws IOException {
        String count = Long.toString(cloud.positions().count());
        Mesh.Cells cells = cloud.cells();
        if (cells == null) {
            xml.open("Topology", "TopologyType", "Polyvertex", "NumberOfElements", count, "NodesPerElement", "1");
            // ParaView draws only points that are in a cell, and makes none by itself.
            if (cloud.positions().count() <= MAX_VERTICES) {
                reference(int.class, count + " 1", views.name(), views.file().addIndices((int)
                        cloud.positions().count()));
            }
            xml.close();
        } else {
            xml.open(
                    "Topology",
                    "TopologyType",
                    cells.kind(),
                    "NumberOfElements",
                    Long.toString(cells.count()),
                    "NodesPerElement",
                    Long.toString(cells.nodes()));
            dataset(cells.type(), cells.count() + " " + cells.nodes(), cells.array());
            xml.close();
        }
        List<Quantity> coordinates = cloud.positions().coordinates();
        Quantity first = coordinates.get(0);
        int width = Math.max(2, coordinates.size());
        xml.open("Geometry", "GeometryType", width == 2 ? "XY" : "XYZ");
        if (first.componentAxis() == 1 && first.shape().get(1) == width) {
            dataset(first.type(), count + " " + width, first.array());
        } else {
            view(
                    double.class,
                    count + " " + width,
                    coordinates.stream()
                            .map(each ->
                                    new Component(each.array(), each.shape(), each.componentAxis(), each.component()))
                            .toList(),
                    width);
        }
        xml.close();
    }

    private void writeField(Field field) throws IOException {
        long count = field.components();
        String places = join(field.places().stream());
        List<Component> components = LongStream.range(0, count)
                .mapToObj(index -> new Component(
                        field.path(), field.shape(), field.componentAxis().orElse(-1), index))
                .toList();
        if (count > 3) {
            // No array lies below another, so these names are free.
            for (Component component : components) {
                openAttribute(field, "/" + component.index(), "Scalar");
                view(field.type(), places + " 1", List.of(component), 1);
                xml.close();
            }
            return;
        }
        openAttribute(field, "", count == 1 ? "Scalar" : "Vector");
        if (count > 1 && field.componentAxis().orElseThrow() == 0) {
            view(field.type(), places + " " + count, components, components.size());
        } else {
            // Given as many lengths as the dataset has axes, ParaView takes them for its shape.
            dataset(field.type(), field.componentAxis().orElse(0) == 0 ? places : places + " " + count, field.path());
        }
        xml.close();
    }

    private void openAttribute(Field field, String suffix, String kind) throws IOException {
        xml.open(
                "Attribute",
                "Name",
                field.name() + suffix,
                "AttributeType",
                kind,
                "Center",
                field.isOnCells() ? "Cell" : "Node");
    }

    private void view(Class<?> type, String dimensions, List<Component> components, int width) throws IOException {
        reference(type, dimensions, views.name(), views.file().add(step.file(), type, components, width));
    }

    private void dataset(Class<?> type, String dimensions, String path) throws IOException {
        reference(type, dimensions, step.file(), path);
    }

    private void numbers(Class<?> type, String dimensions, String values) throws IOException {
        xml.leaf("DataItem", values, item(type, dimensions, "Format", "XML"));
    }

    /** Readers trim spaces, and VTK all that is not ASCII, from both ends of a reference. A slash stops that. */
    private void reference(Class<?> type, String dimensions, String file, String path) throws IOException {
        String before = isTrimmed(file.charAt(0)) ? "./" : "";
        String after = isTrimmed(path.charAt(path.length() - 1)) ? "/" : "";
        xml.leaf("DataItem", before + file + ":" + path + after, item(type, dimensions, "Format", "HDF"));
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

    private static String join(Stream<?> numbers) {
        return numbers.map(String::valueOf).collect(Collectors.joining(" "));
    }
}
