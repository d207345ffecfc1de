package dev.cairn.mapper.good;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import dev.cairn.mapper.internal.Mapper;
import dev.cairn.mapper.internal.table.TableCommit;
import dev.cairn.mapper.internal.types.TypeRules;
import jakarta.validation.constraints.DecimalMin;

/** Classes with no mistake, though some come close. */
public final class Sound implements Runnable {
    static class Plain {
        @Attribute
        long step;
    }

    @Checkpointed("heat")
    abstract static class Model extends Plain {
        @FieldArray(on = "block")
        double[] t;
    }

    static class Heat extends Model {
        static final long BIG = 1L << 40;
        final double unmapped = 2.5;

        @Decomposition
        Block block;

        @Attribute
        final int assigned;

        Heat() {
            assigned = 3;
        }
    }

    @Checkpointed("heat")
    static final class Restated extends Heat {}

    @Checkpointed("options")
    record Options(@Attribute @DecimalMin("1") int order) {}

    @Override
    public void run() {
        Mapper mapper = new Mapper(TypeRules.NONE);
        mapper.scan(Sound.class.getPackageName());
        mapper.describe(new Options(0), new TableCommit());
    }
}
