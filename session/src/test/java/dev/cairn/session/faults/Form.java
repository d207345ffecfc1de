package dev.cairn.session.faults;

import dev.cairn.api.Parts;
import dev.cairn.session.Cairn;
import java.util.function.UnaryOperator;

/** The forms of a checkpoint in a directory, which must all stand the same faults. */
enum Form {
    ONE_FILE(builder -> builder),
    PER_HOST(builder -> builder.parts(Parts.perHost())),
    PER_RANK(builder -> builder.parts(Parts.perRank())),
    INCREMENTAL(builder -> builder.parts(Parts.of(2)).incremental());

    private final UnaryOperator<Cairn.Builder> setting;

    Form(UnaryOperator<Cairn.Builder> setting) {
        this.setting = setting;
    }

    Cairn.Builder on(Cairn.Builder builder) {
        return setting.apply(builder);
    }
}
