package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.testkit.Judges;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An attribute of every type, through a commit and a load, and as h5py sees it. */
class AttributesTest extends OnThreads {
    enum Scheme {
        UPWIND,
        CENTRAL
    }

    record Point(double x, String label) {}

    record Probe(Point at, List<Integer> steps) {}

    @Checkpointed("all")
    record All(
            @Attribute boolean aBoolean,
            @Attribute byte aByte,
            @Attribute short aShort,
            @Attribute char aChar,
            @Attribute int anInt,
            @Attribute long aLong,
            @Attribute float aFloat,
            @Attribute double aDouble,
            @Attribute Integer boxed,
            @Attribute(name = "free text") String text,
            @Attribute Scheme scheme,
            @Attribute Instant instant,
            @Attribute Duration duration,
            @Attribute UUID uuid,
            @Attribute Probe probe,
            @Attribute double[][] matrix,
            @Attribute String[] words,
            @Attribute List<Point> points,
            @Attribute List<Scheme> none,
            @Attribute Map<String, Duration> timers,
            @Attribute @Nullable String absent) {}

    private static All sample() {
        return new All(
                true,
                Byte.MIN_VALUE,
                Short.MIN_VALUE,
                '\uffff',
                Integer.MIN_VALUE,
                Long.MAX_VALUE,
                -0f,
                Double.NaN,
                7,
                "naïve 流",
                Scheme.CENTRAL,
                Instant.parse("2001-02-03T04:05:06.000000007Z"),
                Duration.ofMillis(-1500),
                new UUID(1, 2),
                new Probe(new Point(0.5, "tip"), List.of(1, 2)),
                new double[][] {{1, 2}, {3, 4}},
                new String[] {"", "b"},
                List.of(new Point(1, "a"), new Point(2, "b")),
                List.of(),
                Map.of("solve", Duration.ofHours(1)),
                null);
    }

    @BeforeEach
    void commitFromThreeRanks() {
        save(3, rank -> List.of(sample()));
    }

    @Test
    void aLoadGivesEachBack() {
        assertThat(create(3, All.class))
                .allSatisfy(hand -> assertThat(hand)
                        .singleElement()
                        .usingRecursiveComparison()
                        .withComparatorForType(Double::compare, Double.class)
                        .withComparatorForType(Float::compare, Float.class)
                        .isEqualTo(sample()));
    }

    @Test
    void h5pySeesEachAsTheMappingReferenceSays() {
        assertThat(Judges.h5py("""
                        import sys, h5py, numpy
                        def plain(value):
                            if isinstance(value, (numpy.ndarray, numpy.generic)):
                                return plain(value.tolist())
                            if isinstance(value, (list, tuple)):
                                return [plain(each) for each in value]
                            return value.decode() if isinstance(value, bytes) else value
                        for name, value in sorted(h5py.File(sys.argv[1])["all"].attrs.items()):
                            kind = [value.dtype] if isinstance(value, (numpy.number, numpy.bool_)) else []
                            print(name + ":", *kind, "empty" if isinstance(value, h5py.Empty) else plain(value))
                        """, newest())).isEqualTo("""
                        aBoolean: bool True
                        aByte: int8 -128
                        aChar: uint16 65535
                        aDouble: float64 nan
                        aFloat: float32 -0.0
                        aLong: int64 9223372036854775807
                        aShort: int16 -32768
                        absent: empty
                        anInt: int32 -2147483648
                        boxed: int32 7
                        duration: PT-1.5S
                        free text: naïve 流
                        instant: 2001-02-03T04:05:06.000000007Z
                        matrix: [[1.0, 2.0], [3.0, 4.0]]
                        none: []
                        points: [[1.0, 'a'], [2.0, 'b']]
                        probe: [[0.5, 'tip'], [1, 2]]
                        scheme: CENTRAL
                        timers: [['solve', 'PT1H']]
                        uuid: 00000000-0000-0001-0000-000000000002
                        words: ['', 'b']
                        """);
        assertThat(Judges.h5dump(newest())).contains("ATTRIBUTE \"timers\"", "CENTRAL");
    }
}
