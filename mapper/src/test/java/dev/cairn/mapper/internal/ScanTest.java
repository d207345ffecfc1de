package dev.cairn.mapper.internal;

import static dev.cairn.mapper.internal.Saved.MAPPER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.InvalidStateException;
import dev.cairn.api.MappingException;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScanTest {
    @Checkpointed("x")
    record Twice(@Attribute Object first, @FieldArray String second) {}

    @Test
    void acceptsSoundClasses() {
        assertThatCode(() -> MAPPER.scan("dev.cairn.mapper.good")).doesNotThrowAnyException();
    }

    @Test
    void reportsEveryMistakeOnce() {
        List<String> expected = List.of(
                "\"dev.cairn.mapper.goo\" has no class",
                "Types.id (/types/<id>) is a double",
                "are both an @Id",
                "Types.region (/types/<id>) is a dev.cairn.api.Region",
                "Types.boxes (/types/<id>/boxes) is a java.lang.Double[]",
                "Types.scalar (/types/<id>/scalar) is a double",
                "Types.set (/types/<id>/set) is a java.util.Set",
                "Types.keys (/types/<id>/keys) is a java.util.Map",
                "Types.variable (/types/<id>/variable) is a T",
                "Holder.thread in Types.holder",
                "Holder has mapping annotations",
                "Layout.ambiguous (/arrays/ambiguous) could be on any of [cells, ions]",
                "Layout.lost (/arrays/lost) is on \"faces\"",
                "Layout.deep (/arrays/deep) is nested 2 deep",
                "Layout.first (/arrays/first) needs components",
                "Layout.whole (/arrays/whole) is @Finite",
                "Members.shared is static",
                "In Members.slash, the name \"a/b\"",
                "both have the stored name \"twice\"",
                "Members.both has @Attribute and @PerPiece",
                "Members.unstored is @Finite, but not stored",
                "Members.words (/arrays/words) is @Finite",
                "Members.constant (/arrays/constant) is a compile-time constant",
                "Members.text (/arrays/text) is a compile-time constant",
                "Members.sparse (/arrays/sparse) is sparse",
                "Members.sized has a constraint that cannot be checked",
                "@PreCommit method Members.takes",
                "@PostLoad method Members.global",
                "In Climber, the group name \"..\"",
                "Shape cannot be @Checkpointed",
                "Forgotten has mapping annotations",
                "OnlyCallback has mapping annotations",
                "share the group name \"arrays\"");

        Throwable thrown = catchThrowable(
                () -> MAPPER.scan("dev.cairn.mapper.bad", "dev.cairn.mapper.good", "dev.cairn.mapper.goo"));

        assertThat(thrown)
                .isInstanceOf(MappingException.class)
                .hasMessageContainingAll(expected.toArray(String[]::new))
                .hasMessageStartingWith(expected.size() + " mapping mistakes");
    }

    @Test
    void persistReportsAllMistakesOfItsClass() {
        assertThatThrownBy(() -> MAPPER.groupOf(new Twice(1, "")))
                .isInstanceOf(MappingException.class)
                .hasMessageContainingAll("Twice.first", "Twice.second");
    }

    @Test
    void worksInAClassLoaderOfItsOwn() throws Exception {
        List<URL> classPath = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            classPath.add(Path.of(entry).toUri().toURL());
        }
        try (URLClassLoader rank =
                new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Runnable task = (Runnable) rank.loadClass("dev.cairn.mapper.good.Sound")
                    .getConstructor()
                    .newInstance();

            assertThatThrownBy(task::run)
                    .isNotInstanceOf(InvalidStateException.class)
                    .hasMessage("Options.order (/options/order) must be greater than or equal to 1, but is 0");
        }
    }
}
