package dev.cairn.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.StorageException;
import dev.cairn.testkit.S3Server;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.s3.S3Client;

/** The contract on SeaweedFS, where the tests also have keys with fewer rights. */
class SeaweedFsTest extends ServerContract {
    SeaweedFsTest() {
        super(S3Server.Kind.SEAWEEDFS);
    }

    private S3Client as(String accessKey) {
        return Clients.to(server.endpoint())
                .credentialsProvider(Clients.keys(accessKey, S3Server.SECRET_KEY))
                .build();
    }

    @Test
    void aDeniedListingIsAnErrorAndAReaderCanLoad() {
        advance(2, builder(), 1000, 1);
        try (S3Client blind = as(S3Server.BLIND);
                S3Client reader = as(S3Server.READER)) {
            assertThatThrownBy(() -> advance(2, builder().objectStore(S3.using(blind)), 1000, 0))
                    .isInstanceOf(StorageException.class)
                    .hasMessageContainingAll("Cannot list", "AccessDenied");
            on(
                    2,
                    builder().objectStore(S3.using(reader)),
                    (session, world) ->
                            assertThat(Line.of(1000, world).load(session)).isEqualTo(1));
        }
        assertThat(warnings).singleElement().asString().contains("read-only");
    }
}
