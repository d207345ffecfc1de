package dev.cairn.storage.internal.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;

class AncestryTest {
    @RepeatedTest(100)
    void aListComesBackWholeOrSaysThatItIsCutShort(RepetitionInfo repetition) {
        Random random = new Random(repetition.getCurrentRepetition());
        List<Identity> all = new ArrayList<>();
        int perSession = 1 + random.nextInt(3000);
        int kept = 1 + random.nextInt(4);
        UUID id = new UUID(random.nextLong(), random.nextLong());
        for (long sequence = Long.MAX_VALUE / 10, left = random.nextInt(4097); left > 0; sequence++) {
            id = random.nextInt(perSession) == 0 ? new UUID(random.nextLong(), random.nextLong()) : Ancestry.after(id);
            if (sequence % kept == 0 && random.nextInt(500) > 0) {
                all.add(0, new Identity(sequence, id));
                left--;
            }
        }
        Encoder out = new Encoder();

        new Ancestry(all, false).encode(out);
        Ancestry back = Ancestry.decode(new Decoder(out.view()));

        assertThat(out.size()).isLessThan(3500);
        assertThat(back.listed()).isEqualTo(all.subList(0, back.listed().size()));
        assertThat(back.hasMore()).isEqualTo(back.listed().size() < all.size());
        assertThat(back.hasMore() && perSession > 1000).isFalse();
    }
}
