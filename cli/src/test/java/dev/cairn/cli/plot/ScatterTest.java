package dev.cairn.cli.plot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Session;
import dev.cairn.cli.Run;
import dev.cairn.session.Cairn;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ScatterTest {
    /** Where the least and the greatest value lie along a padded axis. */
    private static final double LOW = 1 / 27.0;

    private static final double HIGH = 26 / 27.0;

    @TempDir
    Path directory;

    private Path file;

    record Ball(double[] position, double mass) {}

    @BeforeEach
    void commit() {
        try (Session session = Cairn.builder().directory(directory).build().openSession()) {
            session.bindTable(
                    "gas/balls",
                    Ball.class,
                    new ArrayList<>(List.of(
                            new Ball(new double[] {0, 4}, 1),
                            new Ball(new double[] {5, 0}, 3),
                            new Ball(new double[] {Double.NaN, 0}, 9))));
            session.begin();
            file = session.commit().checkpoint().path();
        }
    }

    @Test
    void rowsAreDotsAtTheirPositions() {
        Picture picture = Picture.plot(file, "gas/balls", "--color", "mass");

        assertThat(picture.at(LOW, HIGH)).isEqualTo(Colours.ofValue(0));
        assertThat(picture.at(HIGH, LOW)).isEqualTo(Colours.ofValue(1));
        assertThat(picture.at(LOW, LOW)).isEqualTo(Colours.PAPER);
    }

    @Test
    void anyColumnsCanBeTheAxes() {
        Picture picture = Picture.plot(file, "gas/balls", "-x", "position:0", "-y", "mass");

        assertThat(List.of(picture.at(LOW, LOW), picture.at(HIGH, HIGH))).containsOnly(Colours.LINE);
        assertThat(Run.cairn("plot", file, "gas/balls", "-x", "speed").refusal(3))
                .contains("mass, position:0, position:1");
    }
}
