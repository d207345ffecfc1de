package dev.cairn.session.simulation;

import dev.cairn.api.Parts;
import dev.cairn.session.Cairn;
import java.util.SplittableRandom;

/** How one job writes its checkpoints. {@code parts} is null for one file. */
record Form(Parts parts, boolean incremental) {
    static Form draw(SplittableRandom random) {
        Parts parts = switch (random.nextInt(6)) {
            case 0 -> Parts.perHost();
            case 1, 2 -> Parts.perRank();
            case 3 -> Parts.of(2);
            default -> null;
        };
        return new Form(parts, parts != null && random.nextBoolean());
    }

    void applyTo(Cairn.Builder builder) {
        if (parts != null) {
            builder.parts(parts);
        }
        if (incremental) {
            builder.incremental();
        }
    }
}
