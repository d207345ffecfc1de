package dev.cairn.api.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class EncoderTest {
    @Test
    void aListOfSignedNumbersHasTheBytesOfEach() {
        long[] values = IntStream.range(0, Long.SIZE)
                .mapToLong(bit -> 1L << bit)
                .flatMap(power -> LongStream.of(power - 1, power, -power, -power - 1))
                .toArray();
        Encoder each = new Encoder();
        LongStream.of(values).forEach(each::signed);

        assertThat(new Encoder().eachSigned(values, values.length).toBytes()).isEqualTo(each.toBytes());
    }
}
