package dev.cairn.session.internal.report;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.CommitReport;
import dev.cairn.api.LoadReport;
import dev.cairn.api.RankReport;
import dev.cairn.api.internal.Decoder;
import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.List;

/** The report of a commit or a load. A rank's figures are decoded when they are asked for, as most never are. */
public record Report(Checkpoint checkpoint, List<RankReport> ranks, List<String> notes)
        implements CommitReport, LoadReport {
    /** Takes what {@link Meter#conclude} gave. */
    public static Report of(Checkpoint checkpoint, List<ByteBuffer> figures, List<String> notes) {
        List<RankReport> ranks = new AbstractList<>() {
            @Override
            public RankReport get(int rank) {
                return RankFigures.decode(rank, new Decoder(figures.get(rank)));
            }

            @Override
            public int size() {
                return figures.size();
            }
        };
        return new Report(checkpoint, ranks, List.copyOf(notes));
    }

    /** One line, for the log. */
    public String headline() {
        return new ReportTable(this).headline();
    }

    @Override
    public String toString() {
        return new ReportTable(this).text();
    }
}
