package dev.cairn.storage.internal.bucket;

import dev.cairn.api.StorageException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Outbox;
import dev.cairn.api.internal.RankGroup;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.api.io.IoEvent;
import dev.cairn.storage.internal.io.ObjectPath;
import dev.cairn.storage.internal.store.CheckpointWriter;
import dev.cairn.storage.internal.store.FileNames;
import dev.cairn.storage.internal.store.Store;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * One rank's share of the multipart upload of a checkpoint.
 *
 * <p>A part must stay in memory until it is acknowledged, so parts are small. If they are too many for one upload, runs of them go to
 * hidden objects, the segments, which the server then copies into that upload as its parts.
 */
final class Multipart {
    private final ObjectClient.Upload upload;
    private final CheckpointWriter.Context context;
    private final RankGroup ranks;
    private final Requests requests;
    private final UploadLimits limits;
    private final Transfers transfers;

    /** Those of all ranks. Rank {@code r} looks after each whose index is {@code r} modulo the ranks. */
    private final List<ObjectClient.Upload> segments = new ArrayList<>();

    private SortedMap<Integer, String> tags = new TreeMap<>();

    Multipart(ObjectClient.Upload upload, Requests requests, UploadLimits limits, CheckpointWriter.Context context) {
        this.upload = upload;
        this.requests = requests;
        this.limits = limits;
        this.context = context;
        ranks = context.ranks();
        transfers = new Transfers(requests, context, limits.bytesInFlight());
    }

    /** Collective. Makes room for at least so many part numbers, and returns how many there are. */
    long reserve(long numbers, UUID id) {
        if (numbers <= limits.maxParts()) {
            return limits.maxParts();
        }
        int count = (int) Strided.ceilDiv(numbers, limits.partsPerSegment());
        IntFunction<ObjectPath> objects = index ->
                Objects.requireNonNull(upload.object().getParent()).resolve(FileNames.attempt(id, "-" + index));
        Encoder own = new Encoder();
        for (int index = ranks.rank(); index < count; index += ranks.size()) {
            ObjectPath object = objects.apply(index);
            own.text(requests.get("begin to upload", object, client -> client.begin(object))
                    .id());
        }
        List<ByteBuffer> gathered = ranks.gather(own);
        List<Decoder> ids = ranks.broadcast(() -> new Encoder().list(gathered, Encoder::bytes))
                .list(in -> new Decoder(in.view()));
        for (int index = 0; index < count; index++) {
            segments.add(new ObjectClient.Upload(
                    objects.apply(index), ids.get(index % ranks.size()).text()));
        }
        return (long) count * limits.partsPerSegment();
    }

    boolean hasSegments() {
        return !segments.isEmpty();
    }

    /** Starts to upload a part, and takes over its bytes. */
    void send(int number, List<Blocks> bytes) {
        ObjectClient.Upload to = hasSegments() ? segments.get((number - 1) / limits.partsPerSegment()) : upload;
        int numberThere = hasSegments() ? (number - 1) % limits.partsPerSegment() + 1 : number;
        long length = bytes.stream().mapToLong(Blocks::length).sum();
        long start = System.nanoTime();
        transfers.start(
                length,
                with -> unlessAborted(() -> with.get(
                        "upload",
                        to.object(),
                        client -> client.uploadPart(to, numberThere, length, () -> Blocks.read(bytes)))),
                tag -> {
                    tags.put(number, tag);
                    bytes.forEach(Blocks::recycle);
                    context.io()
                            .accept(new IoEvent(
                                    ranks.rank(),
                                    "write",
                                    upload.object(),
                                    0,
                                    length,
                                    start,
                                    System.nanoTime() - start,
                                    false));
                });
    }

    private String unlessAborted(Supplier<String> request) {
        try {
            return request.get();
        } catch (StorageException e) {
            throw RequestFailure.caused(e, RequestFailure.Kind.NO_UPLOAD)
                    ? Store.conflict("Another job removed the unfinished upload of " + upload.object())
                    : e;
        }
    }

    /** Collective. Waits for all parts, and returns their tags on rank 0. */
    SortedMap<Integer, String> finish() {
        transfers.awaitAll();
        if (hasSegments()) {
            copySegments();
        }
        Encoder own = new Encoder();
        tags.forEach((number, tag) -> own.number(number).text(tag));
        SortedMap<Integer, String> all = new TreeMap<>();
        ranks.gather(own).forEach(part -> addTags(new Decoder(part), all));
        return all;
    }

    private static void addTags(Decoder in, Map<Integer, String> to) {
        while (in.hasMore()) {
            to.put(in.integer(), in.text());
        }
    }

    private void copySegments() {
        int each = limits.partsPerSegment();
        Outbox outbox = new Outbox();
        tags.forEach((number, tag) ->
                outbox.to((number - 1) / each % ranks.size()).number(number).text(tag));
        SortedMap<Integer, String> received = new TreeMap<>();
        ranks.route(outbox).forEach(message -> addTags(message.decoder(), received));
        tags = new TreeMap<>();
        for (int index = ranks.rank(); index < segments.size(); index += ranks.size()) {
            int before = index * each;
            int number = index + 1;
            SortedMap<Integer, String> parts = new TreeMap<>();
            received.subMap(before + 1, before + each + 1).forEach((part, tag) -> parts.put(part - before, tag));
            if (!parts.isEmpty()) {
                transfers.start(
                        0,
                        with -> unlessAborted(() -> copy(with, segments.get(number - 1), parts, number)),
                        tag -> tags.put(number, tag));
            }
        }
        transfers.awaitAll();
    }

    private String copy(Requests with, ObjectClient.Upload segment, SortedMap<Integer, String> parts, int number) {
        try {
            with.run("upload", segment.object(), client -> client.complete(segment, parts));
        } catch (StorageException e) {
            // So it answers a second try, if the first has worked. If that has not, the copy fails.
            if (!RequestFailure.caused(e, RequestFailure.Kind.NO_UPLOAD)
                    && !RequestFailure.caused(e, RequestFailure.Kind.CONDITION)) {
                throw e;
            }
        }
        String tag = with.get("copy", segment.object(), client -> client.copyPart(upload, number, segment.object()));
        with.run("remove", segment.object(), client -> client.delete(segment.object()));
        return tag;
    }

    void release() {
        transfers.release();
    }
}
