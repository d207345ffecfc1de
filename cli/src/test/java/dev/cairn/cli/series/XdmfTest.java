package dev.cairn.cli.series;

import static dev.cairn.cli.Run.cairn;
import static dev.cairn.cli.series.Runs.ramp;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import dev.cairn.testkit.Judges;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;

/** The XDMF file, as an XML parser reads it. */
@Timeout(60)
class XdmfTest {
    @TempDir
    Path directory;

    private List<String> select(String path) throws Exception {
        Document document = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(directory.resolve("series.xdmf").toFile());
        NodeList nodes =
                (NodeList) XPathFactory.newInstance().newXPath().evaluate(path, document, XPathConstants.NODESET);
        return IntStream.range(0, nodes.getLength())
                .mapToObj(i -> nodes.item(i).getTextContent())
                .toList();
    }

    @Checkpointed("counts")
    static final class Counts {
        @Decomposition
        final Block block = Runs.whole(2, 2);

        @FieldArray(components = 2, componentsFirst = true)
        final long[] hits = new long[8];
    }

    @Test
    void longsWhoseComponentsComeFirstStayLongs() throws Exception {
        Runs.write(directory, 1, (session, step) -> session.persist(new Counts()));
        cairn("series", directory).exits(0);

        assertThat(select("//Attribute/@Name")).containsExactly("hits");
        assertThat(select("//Attribute/DataItem[@Precision='8']/@NumberType")).containsExactly("Int");
    }

    @Test
    void aMeshThatGrowsIsInACollection() throws Exception {
        Runs.write(directory, 2, (session, step) -> ramp(session, "g/a", step, 2, 3, 3 + step));
        cairn("series", directory).exits(0);

        assertThat(select("//Grid[@CollectionType='Spatial']/Grid/Topology/@Dimensions"))
                .containsExactly("2 3 4", "2 3 5");
    }

    @Test
    void aSingleMeshIsABareGridAtEachTime() throws Exception {
        Runs.write(directory, 2, (session, step) -> ramp(session, "g/a", step, 2, 3, 4));
        cairn("series", directory).exits(0);

        assertThat(select("/Xdmf/Domain/Grid[@CollectionType='Temporal']/Grid[@GridType='Uniform']/Time/@Value"))
                .containsExactly("1.0", "2.0");
        assertThat(select("//Topology/@Dimensions")).containsExactly("2 3 4", "2 3 4");
        assertThat(select("//Attribute/DataItem"))
                .containsExactly("checkpoint-000001.h5:/g/a", "checkpoint-000002.h5:/g/a");
    }

    @Test
    void showsVectorsAndCoordinates() throws Exception {
        Runs.Flow.run(directory, 0.5f);
        assertThat(cairn("series", directory, "--time", "flow/time").exits(0).err())
                .isEmpty();

        assertThat(select("//Grid[@CollectionType='Spatial']/Time/@Value")).containsExactly("0.5");
        assertThat(select("//Grid[@Name='/flow']/Topology/@Dimensions")).containsExactly("1 2 3");
        assertThat(select("//Geometry[@GeometryType='VXVYVZ']/DataItem"))
                .containsExactly("checkpoint-000001.h5:/flow/x", "0 1", "0");
        assertThat(select("//Attribute[@AttributeType='Scalar']/@Name"))
                .containsExactly("heat", "species/0", "species/1", "species/2", "species/3");
        assertThat(select("//Attribute[@AttributeType='Vector']/DataItem/@Dimensions"))
                .containsExactly("1 2 3 2", "2 3 4 3");
        assertThat(Judges.h5py(
                        """
                import sys, h5py, numpy as np
                flow, views = h5py.File(sys.argv[1] + '/checkpoint-000001.h5')['flow'], h5py.File(sys.argv[1] + '/series.components.h5')
                velocity, species = (views[reference.split(':')[1]][()] for reference in sys.argv[2:])
                print(np.array_equal(velocity, np.moveaxis(flow['velocity'], 0, -1)), np.array_equal(species[..., 0], flow['species'][..., 2]))
                """,
                        directory,
                        select("//Attribute[@Name='velocity']/DataItem").get(0),
                        select("//Attribute[@Name='species/2']/DataItem").get(0)))
                .isEqualToIgnoringNewLines("True True");
    }

    @Test
    void eachTypeIsReadAsOneThatHoldsIt() throws Exception {
        Runs.write(directory, 1, (session, step) -> Runs.everyType(session, "t"));
        cairn("series", directory).exits(0);

        assertThat(select("//Attribute/@Name"))
                .containsExactly("boolean", "byte", "char", "double", "float", "int", "long", "short");
        assertThat(select("//Attribute/DataItem/@NumberType"))
                .containsExactly("Char", "Char", "Int", "Float", "Float", "Int", "Int", "Int");
        assertThat(select("//Attribute/DataItem/@Precision")).containsExactly("1", "1", "4", "8", "4", "4", "8", "4");
    }

    @Test
    void zonesAreGridsThatMayComeAndGo() throws Exception {
        Runs.write(
                directory,
                2,
                (session, step) -> IntStream.rangeClosed(1, step)
                        .forEach(zone -> ramp(session, "zone/" + zone + "/p", step, 2, 1 + zone)));
        cairn("series", directory).exits(0);

        assertThat(select("//Grid[Time/@Value='1.0']/Grid/@Name")).containsExactly("/zone/1");
        assertThat(select("//Grid[Time/@Value='2.0']/Grid/@Name")).containsExactly("/zone/1", "/zone/2");
    }

    @Test
    void namesStayTextOrAreLeftOut() throws Exception {
        String markup = "<a b=\"'\">&amp;]]>";
        Runs.write(directory, 1, (session, step) -> {
            Stream.of(markup, "space ", "\u6e29\u5ea6", "a:b", "a|b", "a\uffff")
                    .forEach(name -> ramp(session, "<g>/" + name, step, 2, 2));
            ramp(session, "four", step, 2, 2, 2, 2);
        });

        assertThat(cairn("series", directory).exits(0).err())
                .hasLineCount(4)
                .contains("/<g>/a:b is left out", "/<g>/a|b is left out", "it has 4 axes");
        assertThat(select("//Grid[@GridType='Uniform']/@Name")).containsExactly("/<g>");
        assertThat(select("//Attribute/@Name")).containsExactly(markup, "space ", "\u6e29\u5ea6");
        assertThat(select("//Attribute/DataItem"))
                .map(text -> text.replace("checkpoint-000001.h5:/<g>/", ""))
                .containsExactly(markup, "space /", "\u6e29\u5ea6/");
    }

    @Test
    void aRunWhosePathHasAControlCharacterIsLeftOut() throws Exception {
        Path run = directory.resolve("a\033b");
        Runs.write(run, 1, (session, step) -> ramp(session, "a", step, 2, 2));

        assertThat(cairn("series", run, "-o", directory.resolve("series.h5"))
                        .exits(0)
                        .err())
                .contains("cannot address a\\u001bb/");
        assertThat(select("//Attribute")).isEmpty();
    }
}
