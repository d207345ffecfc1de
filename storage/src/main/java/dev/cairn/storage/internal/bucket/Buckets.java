package dev.cairn.storage.internal.bucket;

import dev.cairn.api.ObjectStore;
import dev.cairn.api.StorageException;
import dev.cairn.api.internal.Environment;
import dev.cairn.storage.internal.io.ObjectPath;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** An {@link ObjectStore}. It finds its client at the first request, so a run in a directory needs none. */
public final class Buckets implements ObjectStore {
    /** For a call that belongs to no session. */
    public static final Duration TIMEOUT = Duration.ofMinutes(1);

    private static final Duration LISTING_TIMEOUT = Duration.ofSeconds(20);
    private static final Duration MAX_SILENCE = Duration.ofSeconds(30);

    private final Duration timeout;
    private volatile @Nullable ObjectClient client;
    private boolean isGiven;

    /** The runs that a probe has found to be usable. */
    final Set<ObjectPath> probed = ConcurrentHashMap.newKeySet();

    /** Until the server has answered once, no answer more likely means a wrong endpoint than an outage. */
    volatile boolean hasAnswered;

    /** Uses the settings of the environment. */
    public Buckets(Duration timeout) {
        this.timeout = timeout;
    }

    public Buckets(ObjectClient client) {
        this(TIMEOUT);
        this.client = client;
        isGiven = true;
    }

    public static Buckets of(ObjectStore store) {
        if (store instanceof Buckets buckets) {
            return buckets;
        }
        throw new IllegalArgumentException("Give an ObjectStore from Cairn.objectStore() or S3.using(client), not a "
                + store.getClass().getName());
    }

    /** Throws unless there is a client, or a module that can make one. */
    public void checkAvailable() {
        if (client == null) {
            provider();
        }
    }

    ObjectClient client() throws RequestFailure {
        ObjectClient known = client;
        if (known == null) {
            known = provider().connect(Collections.min(List.of(MAX_SILENCE, timeout.dividedBy(5))));
            client = known;
        }
        return known;
    }

    /** An HTTP client may shut its connections down for good when it meets an {@code Error}, such as a lack of memory. */
    void replaceClient() {
        ObjectClient known = client;
        if (known != null && !isGiven) {
            client = null;
            provider().forget(known);
        }
    }

    private static ObjectClient.Provider provider() {
        return ServiceLoader.load(ObjectClient.Provider.class, Buckets.class.getClassLoader())
                .findFirst()
                .orElseThrow(
                        () -> new StorageException(
                                "A location in S3 needs the dependency dev.cairn:cairn-s3, which is not on the class path. Add it"));
    }

    @Override
    public List<Entry> list(URI folder) {
        if (!(ObjectPath.of(folder) instanceof ObjectPath path)) {
            throw new IllegalArgumentException(folder + " is not in a bucket. List it with java.nio.file.Files");
        }
        return new Requests(this, Environment.REAL, LISTING_TIMEOUT, warning -> {})
                .get("list", path, client -> client.list(path)).stream()
                        .sorted(Comparator.comparing(Entry::name))
                        .toList();
    }
}
