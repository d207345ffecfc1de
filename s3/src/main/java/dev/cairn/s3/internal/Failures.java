package dev.cairn.s3.internal;

import dev.cairn.storage.internal.bucket.RequestFailure;
import dev.cairn.storage.internal.bucket.RequestFailure.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/** Turns what the SDK throws into a {@link RequestFailure}. A server's own words may repeat a key or a signature, so only its error code is kept. */
final class Failures {
    interface Call<T> {
        T call() throws IOException;
    }

    private static final Pattern CODE = Pattern.compile("[A-Za-z.]{1,60}");
    private static final Pattern ADDRESS_SECRETS = Pattern.compile("(?<=//)[^/\\s]*@|\\?\\S*");
    private static final Set<Integer> PASSING_STATUSES = Set.of(408, 409, 429);
    private static final Set<String> PASSING_CODES = Set.of(
            "InternalError",
            "SlowDown",
            "RequestTimeout",
            "IncompleteBody",
            "BadDigest",
            "XAmzContentChecksumMismatch",
            "XAmzContentSHA256Mismatch");
    private static final Set<String> WRONG_KEYS =
            Set.of("InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken", "InvalidToken");
    private static final int NOT_IMPLEMENTED = 501;

    private Failures() {}

    static <T> T translating(Call<T> call) throws RequestFailure {
        try {
            return call.call();
        } catch (RequestFailure e) {
            throw e;
        } catch (AwsServiceException e) {
            throw ofAnswer(e);
        } catch (IOException | SdkException | UncheckedIOException e) {
            throw ofSilence(e);
        }
    }

    private static RequestFailure ofAnswer(AwsServiceException answer) {
        String given = answer.awsErrorDetails() == null
                ? ""
                : Objects.toString(answer.awsErrorDetails().errorCode(), "");
        String code = CODE.matcher(given).matches() || PASSING_CODES.contains(given) ? given : "";
        int status = answer.statusCode();
        String reason = ("the server answers " + status + " " + code).strip();
        if (PASSING_CODES.contains(code)
                || PASSING_STATUSES.contains(status)
                || answer.isThrottlingException()
                || (status >= 500 && status != NOT_IMPLEMENTED)) {
            return new RequestFailure(Kind.PASSING, reason, true);
        }
        if (WRONG_KEYS.contains(code)) {
            return new RequestFailure(Kind.REFUSED, reason + ", so the keys are wrong or have expired");
        }
        return switch (code) {
            case "NoSuchKey" -> new RequestFailure(Kind.NO_OBJECT, reason);
            case "NoSuchUpload" -> new RequestFailure(Kind.NO_UPLOAD, reason);
            case "NoSuchBucket" ->
                new RequestFailure(Kind.REFUSED, reason + "; create the bucket, or correct its name");
            case "PermanentRedirect", "AuthorizationHeaderMalformed" ->
                new RequestFailure(Kind.REFUSED, reason + "; give the bucket's own region");
            default ->
                switch (status) {
                    case 403 -> new RequestFailure(Kind.DENIED, reason + ", so these keys are not allowed to do that");
                    case 412 -> new RequestFailure(Kind.CONDITION, reason);
                    default -> new RequestFailure(Kind.REFUSED, reason);
                };
        };
    }

    private static RequestFailure ofSilence(Exception failure) {
        String message =
                ADDRESS_SECRETS.matcher(String.valueOf(failure.getMessage())).replaceAll("");
        if (message.contains("Unable to load credentials")) {
            return new RequestFailure(
                    Kind.REFUSED,
                    "no keys were found; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or use a profile or a role");
        }
        if (message.contains("Unable to load region")) {
            return new RequestFailure(Kind.REFUSED, "no region was found; set AWS_REGION");
        }
        // The SDK has many ways to tell of a connection that broke, and no common type for them.
        return new RequestFailure(Kind.PASSING, message);
    }
}
