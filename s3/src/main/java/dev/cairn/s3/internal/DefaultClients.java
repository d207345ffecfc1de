package dev.cairn.s3.internal;

import dev.cairn.storage.internal.bucket.ObjectClient;
import dev.cairn.storage.internal.bucket.RequestFailure;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Makes clients from the SDK's usual settings. A factory is never closed, so there is one client for each set of settings, which lasts. */
public final class DefaultClients implements ObjectClient.Provider {
    /** The ranks may be threads of one JVM, each with several requests in flight. */
    private static final int MAX_CONNECTIONS = 256;

    private static final Duration MIN_SILENCE = Duration.ofSeconds(1);
    private static final Map<List<Object>, ObjectClient> CLIENTS = new ConcurrentHashMap<>();

    /** For the {@code ServiceLoader}. */
    public DefaultClients() {}

    @Override
    public ObjectClient connect(Duration silence) throws RequestFailure {
        Duration limit = Collections.max(List.of(silence, MIN_SILENCE));
        Map<String, String> properties = System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith("aws."))
                .collect(Collectors.toMap(name -> name, name -> System.getProperty(name, "")));
        return Failures.translating(
                () -> CLIENTS.computeIfAbsent(List.of(limit, properties), key -> new SdkClient(build(limit))));
    }

    @Override
    public void forget(ObjectClient client) {
        CLIENTS.values().remove(client);
    }

    private static S3Client build(Duration silence) {
        Supplier<S3ClientBuilder> builder = () -> S3Client.builder()
                .httpClientBuilder(Apache5HttpClient.builder()
                        .maxConnections(MAX_CONNECTIONS)
                        .connectionTimeout(silence)
                        .socketTimeout(silence))
                // Many servers know none of the newer checksums. The signature or TLS guards each request, and Cairn's
                // own checksums the object. Without TLS, turning off the chunked encoding would be faster, but then
                // SeaweedFS takes a part that has changed on its way.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .overrideConfiguration(settings -> settings.retryStrategy(AwsRetryStrategy.doNotRetry()));
        S3Client client = builder.get().build();
        if (client.serviceClientConfiguration().endpointOverride().isEmpty()) {
            return client;
        }
        client.close();
        // A server of one's own seldom has a host name for each bucket.
        S3ClientBuilder own = builder.get().forcePathStyle(true);
        PartChecksums.addTo(own);
        return own.build();
    }
}
