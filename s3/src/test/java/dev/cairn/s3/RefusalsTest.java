package dev.cairn.s3;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.Parts;
import dev.cairn.session.Cairn;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is refused before any request is made. */
class RefusalsTest {
    private static Cairn.Builder inBucket() {
        return Cairn.builder().location(URI.create("s3://bucket/run"));
    }

    @Test
    void partsIncrementsAndLayersDoNotFitABucket() {
        assertThatThrownBy(() -> inBucket().parts(Parts.perHost()).build())
                .hasMessageContainingAll("s3://bucket/run", "parts()");
        assertThatThrownBy(() -> inBucket().incremental().build()).hasMessageContaining("incremental()");
        assertThatThrownBy(() -> inBucket().layer((below, rank) -> below).build())
                .hasMessageContaining("layer()");
    }

    @Test
    void aPathCannotNameAnObject() {
        assertThatThrownBy(() -> Cairn.builder().directory(Path.of("s3://bucket/run")))
                .hasMessageContaining("location(URI)");
        assertThatThrownBy(() -> Cairn.open(Path.of("s3://bucket/run/checkpoint-000001.h5")))
                .hasMessageContaining("Cairn.open(URI)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s3://KEY:SECRET@bucket/run",
                "s3://bucket/run?X-Amz-Signature=SECRET",
                "https://SECRET.example/run",
                "s3:///SECRET",
                "SECRET"
            })
    void aMalformedLocationIsNotRepeated(String text) {
        assertThatThrownBy(() -> Cairn.builder().location(URI.create(text)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("s3://bucket/folder")
                .hasMessageNotContaining("SECRET");
    }
}
