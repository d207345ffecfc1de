package dev.cairn.mapper.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.MappingException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scala ignores an annotation's target. A stand-in annotation lets javac write the same class file. */
class ParameterAnnotationTest {
    @Test
    void anAnnotationOnAConstructorsParameterIsAMistake(@TempDir Path classes) throws Exception {
        Path annotation = Files.writeString(classes.resolve("FieldArray.java"), """
                package dev.cairn.annotations;
                @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
                public @interface FieldArray {}
                """);
        Path source = Files.writeString(classes.resolve("Heat.java"), """
                import dev.cairn.annotations.*;
                @Checkpointed("heat")
                public class Heat {
                    @Attribute long step;
                    final double[] u;
                    public Heat(@FieldArray double[] u) { this.u = u; }
                }
                """);
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-parameters",
                                "-proc:none",
                                "-d",
                                classes.toString(),
                                annotation.toString(),
                                source.toString()))
                .isZero();
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
            Object heat =
                    loader.loadClass("Heat").getConstructor(double[].class).newInstance(new double[1]);
            assertThatThrownBy(() -> Saved.MAPPER.groupOf(heat))
                    .isInstanceOf(MappingException.class)
                    .hasMessageContainingAll("parameter u", "@(FieldArray @scala.annotation.meta.field)");
        }
    }
}
