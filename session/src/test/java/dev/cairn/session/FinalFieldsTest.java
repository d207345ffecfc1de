package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Id;
import dev.cairn.annotations.PerPiece;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a final field holds is filled in place, unless that would change something else. */
class FinalFieldsTest extends OnThreads {
    private static final double[] DEFAULT = {0};

    @Checkpointed("piece")
    static class Piece {
        @Id
        int id;

        @PerPiece
        final double[] own;

        @FieldArray
        final double[] cells;

        Piece() {
            own = DEFAULT;
            cells = DEFAULT;
        }

        Piece(int id, double value) {
            this.id = id;
            own = new double[] {value};
            cells = new double[] {-value};
        }
    }

    @Checkpointed("pair")
    static class Pair {
        @Attribute
        final double[] first;

        @Attribute
        final double[] second;

        @Attribute
        final double[][] matrix = new double[1][1];

        @Attribute
        final List<Integer> list;

        Pair(double[] first, double[] second, List<Integer> list) {
            this.first = first;
            this.second = second;
            this.list = list;
        }
    }

    @Test
    void aConstantThatAConstructorTakesIsLeftAlone() {
        save(new Piece(1, 10), new Piece(2, 20));

        assertThat(create(1, Piece.class).get(0))
                .extracting(piece -> piece.own[0] + " " + piece.cells[0])
                .containsExactly("10.0 -10.0", "20.0 -20.0");
        assertThat(DEFAULT).containsExactly(0);
        assertThat(warnings).isEmpty();
    }

    @Test
    void membersThatStartAsOneArrayGetTheirOwnValuesAndRowsStay() {
        Pair saved = new Pair(new double[] {1}, new double[] {2}, List.of());
        saved.matrix[0][0] = 7;
        save(saved);
        double[] zero = {0};
        Pair pair = new Pair(zero, zero, new ArrayList<>());
        double[] row = pair.matrix[0];

        restore(pair);

        assertThat(List.of(pair.first[0], pair.second[0], row[0])).containsExactly(1.0, 2.0, 7.0);
    }

    @Test
    void threadsMayShareAList() {
        List<Integer> stored = IntStream.range(0, 2000).boxed().toList();
        save(new Pair(new double[1], new double[1], stored));
        for (int trial = 0; trial < 50; trial++) {
            List<Integer> shared = new ArrayList<>();
            on(4, (session, rank) -> load(session, new Pair(new double[1], new double[1], shared)));
            assertThat(shared).isEqualTo(stored);
        }
    }
}
