package dev.cairn.s3.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.auth.aws.scheme.AwsV4AuthScheme;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.AsyncSignRequest;
import software.amazon.awssdk.http.auth.spi.signer.AsyncSignedRequest;
import software.amazon.awssdk.http.auth.spi.signer.SignRequest;
import software.amazon.awssdk.http.auth.spi.signer.SignedRequest;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.identity.spi.IdentityProvider;
import software.amazon.awssdk.identity.spi.IdentityProviders;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/**
 * Guards the parts that one client sends without TLS. The SDK's blocking client signs all their bytes, which is a third of
 * the cost of an upload. A signed CRC-32 does instead, but only with a server that shows that it checks one, by repeating it.
 */
final class PartChecksums implements AwsV4HttpSigner, ExecutionInterceptor {
    private static final String CHECKSUM = "x-amz-checksum-crc32";
    private static final Set<Integer> MAY_REFUSE_THIS_FORM = Set.of(400, 403, 501);

    private enum Server {
        UNTRIED,
        CHECKS,
        DOES_NOT_CHECK
    }

    private final AwsV4HttpSigner signer = AwsV4HttpSigner.create();
    private volatile Server server = Server.UNTRIED;

    private PartChecksums() {}

    static void addTo(S3ClientBuilder client) {
        PartChecksums checksums = new PartChecksums();
        client.overrideConfiguration(client.overrideConfiguration().toBuilder()
                .addExecutionInterceptor(checksums)
                .build());
        client.putAuthScheme(new AwsV4AuthScheme() {
            @Override
            public String schemeId() {
                return SCHEME_ID;
            }

            @Override
            public IdentityProvider<AwsCredentialsIdentity> identityProvider(IdentityProviders providers) {
                return providers.identityProvider(AwsCredentialsIdentity.class);
            }

            @Override
            public AwsV4HttpSigner signer() {
                return checksums;
            }
        });
    }

    @Override
    public SignedRequest sign(SignRequest<? extends AwsCredentialsIdentity> request) {
        SdkHttpRequest http = request.request();
        Server known = server;
        if (known == Server.DOES_NOT_CHECK
                || !http.protocol().equals("http")
                || !http.rawQueryParameters().containsKey("partNumber")
                || request.payload().isEmpty()) {
            return signer.sign(request);
        }
        ContentStreamProvider bytes = request.payload().get();
        SdkHttpRequest checked =
                http.toBuilder().putHeader(CHECKSUM, checksumOf(bytes)).build();
        // Given no bytes, the signer declares them unsigned.
        return known == Server.CHECKS
                ? signer.sign(request.toBuilder().request(checked).payload(null).build()).toBuilder()
                        .payload(bytes)
                        .build()
                : signer.sign(request.toBuilder().request(checked).build());
    }

    @Override
    public CompletableFuture<AsyncSignedRequest> signAsync(AsyncSignRequest<? extends AwsCredentialsIdentity> request) {
        return signer.signAsync(request);
    }

    private static String checksumOf(ContentStreamProvider bytes) {
        CRC32 sum = new CRC32();
        try (InputStream in = bytes.newStream()) {
            in.transferTo(new CheckedOutputStream(OutputStream.nullOutputStream(), sum));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getEncoder()
                .encodeToString(ByteBuffer.allocate(Integer.BYTES)
                        .putInt((int) sum.getValue())
                        .array());
    }

    /** What it throws counts as a broken connection, so the part is sent again, and then signed. */
    @Override
    public void afterTransmission(Context.AfterTransmission exchange, ExecutionAttributes attributes) {
        Optional<String> sent = exchange.httpRequest().firstMatchingHeader(CHECKSUM);
        SdkHttpResponse answer = exchange.httpResponse();
        if (sent.isEmpty()) {
            return;
        }
        boolean isSigned =
                !exchange.httpRequest().matchingHeaders("x-amz-content-sha256").contains("UNSIGNED-PAYLOAD");
        if (answer.isSuccessful() && answer.firstMatchingHeader(CHECKSUM).equals(sent)) {
            server = Server.CHECKS;
        } else if (answer.isSuccessful()) {
            server = Server.DOES_NOT_CHECK;
            if (!isSigned) {
                throw SdkClientException.create("the server has not checked a part");
            }
        } else if (MAY_REFUSE_THIS_FORM.contains(answer.statusCode())) {
            server = Server.DOES_NOT_CHECK;
            throw SdkClientException.create("the server answers " + answer.statusCode() + " to a part with a checksum");
        }
    }
}
