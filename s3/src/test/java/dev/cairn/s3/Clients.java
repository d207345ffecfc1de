package dev.cairn.s3;

import dev.cairn.testkit.S3Server;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Clients that are given everything, and so look nothing up. */
final class Clients {
    static final String BUCKET = "runs";

    private Clients() {}

    static StaticCredentialsProvider keys(String accessKey, String secretKey) {
        return StaticCredentialsProvider.create(AwsBasicCredentials.create(accessKey, secretKey));
    }

    static S3ClientBuilder to(URI endpoint) {
        return S3Client.builder()
                .endpointOverride(endpoint)
                .region(software.amazon.awssdk.regions.Region.of(S3Server.REGION))
                .credentialsProvider(keys(S3Server.ACCESS_KEY, S3Server.SECRET_KEY));
    }

    /** Starts a server that has the bucket. */
    static S3Server start(S3Server.Kind kind, Path folder) throws IOException {
        return S3Server.start(kind, folder, endpoint -> {
            try (S3Client client = to(endpoint).build()) {
                if (client.listBuckets().buckets().isEmpty()) {
                    client.createBucket(request -> request.bucket(BUCKET));
                }
                client.putObject(request -> request.bucket(BUCKET).key("ready"), RequestBody.fromString("yes"));
            }
        });
    }
}
