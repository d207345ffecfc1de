package dev.cairn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Block;
import dev.cairn.api.Session;
import dev.cairn.session.Cairn;
import dev.cairn.testkit.S3Server;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.S3Client;

/** The commands on a run in a bucket of a real server. */
@Tag("slow")
class BucketTest {
    private static final String RUN = "s3://runs/my run";
    private static final String NEWEST = RUN + "/checkpoint-000003.h5";

    @TempDir
    Path directory;

    @Test
    void everyCommandTakesABucketOrSaysWhyNot() throws IOException {
        S3Server server = S3Server.start(S3Server.Kind.MINIO, directory, endpoint -> {
            S3Server.properties(endpoint).forEach(System::setProperty);
            try (S3Client client = S3Client.create()) {
                client.createBucket(request -> request.bucket("runs"));
            }
        });
        try (server) {
            commitThree();
            Path copy = directory.resolve("copy.h5");

            assertThat(Run.cairn("list", RUN + "/").exits(0).out()).contains("checkpoint-000003.h5", "3 files");
            assertThat(Run.cairn("show", NEWEST).exits(0).out()).contains(NEWEST, "/cells");
            assertThat(Run.cairn("verify", RUN, NEWEST).exits(0).out()).contains("4 ok");
            Run.cairn("join", NEWEST, copy).exits(0);
            Run.cairn("diff", NEWEST, copy).exits(0);
            Run.cairn("diff", "--unchecked", RUN + "/checkpoint-000001.h5", copy)
                    .exits(1);
            Run.cairn("plot", NEWEST, "cells", "-o", directory.resolve("cells.png"))
                    .exits(0);
            assertThat(Run.cairn("prune", RUN, "--keep-last", 1).exits(0).out())
                    .contains("deleted " + RUN + "/checkpoint-000002.h5", "leaving 1");
            assertThat(Run.cairn("series", RUN).refusal(3)).contains("cannot follow into a bucket");
            assertThat(Run.cairn("list", "s3://absent/run").refusal(3)).contains("NoSuchBucket");
            assertThat(Run.cairn("show", RUN + "/nothing.h5").refusal(3)).contains("no such object");
            assertThat(Run.cairn("list", "s3://KEY:SECRET@runs/run").refusal(2)).doesNotContain("SECRET");
        }
    }

    private static void commitThree() {
        try (Session session = Cairn.builder()
                .location(URI.create("s3://runs/my%20run"))
                .build()
                .openSession()) {
            double[] cells = new double[64 * 64];
            session.bind("cells", Block.split(new long[] {64, 64}, 1, 0), cells);
            for (int step = 1; step <= 3; step++) {
                Arrays.fill(cells, step);
                session.begin();
                session.commit();
            }
        }
    }
}
