package dev.cairn.session.internal.commit;

import dev.cairn.api.LayoutException;
import dev.cairn.api.LimitException;
import dev.cairn.api.Limits;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.Piece;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.internal.StoredTable;
import dev.cairn.api.internal.Value;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.session.internal.transaction.Contents;
import dev.cairn.session.internal.transaction.Contribution;
import dev.cairn.storage.internal.catalog.Catalog;
import dev.cairn.storage.internal.catalog.GroupEntry;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.CRC32C;

/** What a commit holds beside its cells, merged on rank 0 at every commit: groups, attributes and tags. */
final class CommitMetadata {
    private static final int DIGEST_BYTES = 64 << 10;

    private static final class Group {
        final Consensus attributes;
        final Set<String> nullArrays = new LinkedHashSet<>();
        final Set<String> perPiece = new LinkedHashSet<>();
        final Map<String, Long> rowTotals = new LinkedHashMap<>();
        long pieces;

        Group(String path) {
            attributes = new Consensus(
                    name -> "the attribute " + name + " of " + (path.isEmpty() ? "/" : path),
                    "Make it the same on all pieces, or declare it @PerPiece");
        }

        GroupEntry entry(Map<String, Value> values) {
            return new GroupEntry(pieces, values, nullArrays, perPiece, rowTotals);
        }
    }

    private final Map<String, Group> groups = new LinkedHashMap<>();
    private final Consensus tags =
            new Consensus(key -> "the tag " + key, "Give it one value, or set it on one rank only");
    private final Consensus replicas = new Consensus(
            path -> "the contents of " + path, "An array with no @Decomposition must be the same on all holders");
    private final Map<String, Finding> findings = new LinkedHashMap<>();

    /** Takes contents whose rows have their places. */
    CommitMetadata(Contents contents, CallContext context) {
        contents.findings().forEach(this::addFinding);
        for (int number = 0; number < contents.pieces().size(); number++) {
            Heartbeat.count(number);
            add(contents.pieces().get(number), context.rank());
        }
        contents.tags().forEach((key, value) -> tags.add(key, new Value.Text(value), context.rank()));
        for (Contribution array : contents.arrays()) {
            if (array.traits().replicated()) {
                replicas.add(array.path(), digest(array.cells().get(), context.pool()), context.rank());
            }
        }
    }

    private void addFinding(Finding finding) {
        findings.putIfAbsent(finding.problem(), finding);
    }

    private void add(Piece piece, int rank) {
        Group group = groups.computeIfAbsent(piece.record().group(), Group::new);
        group.pieces++;
        for (Map.Entry<String, Value> attribute : piece.attributes().entrySet()) {
            if (group.attributes.add(attribute.getKey(), attribute.getValue(), rank)) {
                Catalog.checkAttribute(attribute.getKey(), attribute.getValue());
            }
        }
        group.nullArrays.addAll(piece.record().nullArrays());
        group.perPiece.addAll(piece.record().valueNames());
        for (Map.Entry<String, Region> region : piece.record().regions().entrySet()) {
            if (region.getValue() instanceof Rows rows) {
                group.rowTotals.put(region.getKey(), rows.total());
            }
        }
    }

    private static Value digest(Cells cells, SlabPool pool) {
        Slab slab = pool.take(DIGEST_BYTES);
        CRC32C crc = new CRC32C();
        int step = DIGEST_BYTES / cells.type().bytes();
        for (long done = 0; done < cells.length(); done += step) {
            int count = (int) Math.min(step, cells.length() - done);
            Heartbeat.beat();
            cells.copyTo(done, slab, 0, count);
            crc.update(slab.slice(0, count * cells.type().bytes()));
        }
        pool.give(slab);
        return new Value.Numbers(
                ElementType.BYTE, new Encoder().number(crc.getValue()).toBytes());
    }

    /** Collective. Afterwards that of rank 0 is that of all ranks. */
    void reduce(Collectives collectives) {
        collectives.reduce(this::absorb, this::encode);
    }

    private void encode(Encoder out) {
        out.map(
                groups,
                (to, group) -> group.attributes.encode(group.entry(Map.of()).encode(to)));
        tags.encode(out);
        replicas.encode(out);
        out.list(findings.values(), (to, finding) -> finding.encode(to));
    }

    private void absorb(Decoder in) {
        for (int left = in.count(); left > 0; left--) {
            Group group = groups.computeIfAbsent(in.text(), Group::new);
            GroupEntry entry = GroupEntry.decode(in);
            group.pieces += entry.pieceCount();
            group.nullArrays.addAll(entry.nullArrays());
            group.perPiece.addAll(entry.perPiece());
            group.rowTotals.putAll(entry.rowTotals());
            group.attributes.absorb(in);
        }
        tags.absorb(in);
        replicas.absorb(in);
        in.list(Finding::decode).forEach(this::addFinding);
    }

    Map<String, GroupEntry> groups() {
        Map<String, GroupEntry> entries = new LinkedHashMap<>();
        groups.forEach((path, group) -> entries.put(path, group.entry(group.attributes.values())));
        return entries;
    }

    Map<String, String> tags() {
        Map<String, String> texts = new TreeMap<>();
        tags.values().forEach((key, value) -> texts.put(key, ((Value.Text) value).text()));
        return texts;
    }

    /** Refuses paths that clash, and too many bytes: rank 0 holds all attributes and tags several times over, and writes them as one run of bytes. */
    void check() {
        for (String path : groups.keySet()) {
            for (int end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) {
                Group above = groups.get(path.substring(0, end));
                int next = path.indexOf('/', end + 1);
                if (above != null
                        && above.attributes.has(
                                path.substring(end + 1, next < 0 ? path.length() : next) + "/" + StoredTable.KEY)) {
                    throw new LayoutException(
                            path + " would be both a group of other state and a part of a table. Rename one of them");
                }
            }
        }
        Group root = groups.get("");
        for (String name :
                root == null ? Set.<String>of() : root.attributes.values().keySet()) {
            if (tags().containsKey(name)) {
                throw new LayoutException("The tag " + Names.quote(name) + " and the value bound at /" + name
                        + " would be one attribute. Rename one of them");
            }
        }
        long bytes = tags.bytes();
        for (Group group : groups.values()) {
            bytes += group.attributes.bytes();
        }
        if (bytes > Limits.ATTRIBUTE_BYTES) {
            throw new LimitException("The attributes and tags take " + bytes + " bytes in all, past the limit of "
                    + Limits.ATTRIBUTE_BYTES + ". Store the large ones as a @FieldArray");
        }
    }

    List<Finding> findings() {
        return List.copyOf(findings.values());
    }

    Set<String> groupPaths() {
        return groups.keySet();
    }
}
