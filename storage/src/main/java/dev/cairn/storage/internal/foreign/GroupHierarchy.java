package dev.cairn.storage.internal.foreign;

import dev.cairn.api.Limits;
import dev.cairn.api.internal.Names;
import dev.cairn.storage.internal.foreign.GroupLinks.Link;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Every path of a file, and what lies there. An object with several names is parsed once. */
final class GroupHierarchy {
    private static final int MAX_PATHS = 4 * Limits.ARRAYS;
    private static final int MAX_REPEATED_PATHS = 100_000;
    /** As in HDF5's library. */
    private static final int MAX_SOFT_LINKS = 16;

    /**
     * An object, or a link that leads to none.
     *
     * @param address of the header, or undefined
     * @param links null for all but a readable group
     * @param refusal null for a readable group or array
     */
    record Item(
            long address,
            @Nullable Map<String, Link> links,
            @Nullable Refusal refusal) {}

    private record Visit(
            String path, Item group, int depth, @Nullable Visit parent) {
        Map<String, Link> links() {
            return Objects.requireNonNull(group.links());
        }

        boolean isWithin(Item item) {
            return group.address() == item.address() || (parent != null && parent.isWithin(item));
        }
    }

    final boolean unfolds;
    private final AddressSpace source;
    private final long rootAddress;
    private final Map<Long, Item> objects = new HashMap<>();
    private final Map<Long, String> names = new HashMap<>();
    /** Without the root. */
    final SortedMap<String, Item> paths = new TreeMap<>();

    private final Deque<Visit> firstVisits = new ArrayDeque<>();
    private final Deque<Visit> repeatedVisits = new ArrayDeque<>();
    private int softLinks;

    GroupHierarchy(AddressSpace source, long rootAddress, boolean unfolds) {
        this.unfolds = unfolds;
        this.source = source;
        this.rootAddress = rootAddress;
        walk();
    }

    /** The name of the first hard link to an object, or "" if there is none. */
    String nameOf(long address) {
        return names.getOrDefault(address, "");
    }

    /** Refuses a path that is absent. Below a group that could not be listed, that is not known, and it says so. */
    Item get(String path) {
        Item item = path.equals("/") ? object(rootAddress) : paths.get(path);
        if (item != null) {
            return item;
        }
        for (int slash = path.indexOf('/', 1); slash > 0; slash = path.indexOf('/', slash + 1)) {
            Item above = paths.get(path.substring(0, slash));
            if (above == null) {
                break;
            }
            if (above.refusal() != null) {
                throw above.refusal().below(path.substring(0, slash));
            }
        }
        throw Refusal.unsupported("there is nothing at this path; h5ls -r lists what the file has");
    }

    /** Further names of a group come last, so that their limit never costs an object its first name. */
    private void walk() {
        Item root = object(rootAddress);
        if (root.links() == null) {
            throw root.refusal() != null ? root.refusal() : Refusal.damaged("its root is not a group");
        }
        firstVisits.add(new Visit("", root, 0, null));
        long repeated = 0;
        while (!firstVisits.isEmpty() || !repeatedVisits.isEmpty()) {
            if (!firstVisits.isEmpty()) {
                list(firstVisits.remove());
                continue;
            }
            Visit visit = repeatedVisits.remove();
            repeated += visit.links().size();
            if (repeated <= MAX_REPEATED_PATHS) {
                list(visit);
            } else {
                paths.put(
                        visit.path(),
                        refused(Refusal.limit("it is one more name of a group, and such names have made "
                                + MAX_REPEATED_PATHS + " paths already; use the group's first name")));
            }
        }
    }

    private void list(Visit visit) {
        visit.links().forEach((name, link) -> {
            String path = visit.path() + "/" + name;
            source.spend(path.length());
            if (paths.size() >= MAX_PATHS) {
                throw Refusal.limit("it has over " + MAX_PATHS + " objects; copy those you need with h5copy");
            }
            softLinks = 0;
            Item item = follow(visit.group(), link);
            boolean isFirst = link instanceof Link.Hard && names.putIfAbsent(item.address(), name) == null;
            if (item.links() != null) {
                if (visit.isWithin(item)) {
                    item = refused(Refusal.unsupported("it links back to a group above it; use that group's path"));
                } else if (visit.depth() >= Limits.PATH_DEPTH) {
                    item = refused(Refusal.limit("groups nest over " + Limits.PATH_DEPTH + " deep; move it up"));
                } else {
                    (isFirst ? firstVisits : repeatedVisits).add(new Visit(path, item, visit.depth() + 1, visit));
                }
            }
            paths.put(path, item);
        });
    }

    private Item follow(Item group, Link link) {
        if (link instanceof Link.Hard hard) {
            return object(hard.address());
        }
        if (!(link instanceof Link.Soft soft)) {
            return refused(Refusal.unsupported("it is a link to another file, which is not followed; open that file,"
                    + " or copy the object in with h5copy -f ext"));
        }
        if (++softLinks > MAX_SOFT_LINKS) {
            return refused(Refusal.unsupported("its soft links form a circle, or a chain of over " + MAX_SOFT_LINKS
                    + "; use the object's own path"));
        }
        source.spend(soft.path().length());
        Item item = soft.path().startsWith("/") ? object(rootAddress) : group;
        for (String segment : soft.path().split("/", -1)) {
            if (item.refusal() != null) {
                return refused(item.refusal());
            }
            if (!segment.isEmpty() && !segment.equals(".")) {
                Link next = item.links() == null ? null : item.links().get(segment);
                item = next != null
                        ? follow(item, next)
                        : refused(Refusal.unsupported("it is a soft link to " + Names.quote(soft.path())
                                + ", where there is nothing; mend or remove the link"));
            }
        }
        return item;
    }

    private Item object(long address) {
        return objects.computeIfAbsent(address, this::parse);
    }

    private Item parse(long address) {
        try {
            return Refusal.checking(() -> {
                Messages header = new Messages(source, address);
                if (GroupLinks.isGroup(header)) {
                    return new Item(address, GroupLinks.of(source, header), null);
                }
                StoredDataset.of(source, header, unfolds);
                return new Item(address, null, null);
            });
        } catch (Refusal refusal) {
            return new Item(address, null, refusal);
        }
    }

    private static Item refused(Refusal refusal) {
        return new Item(Cursor.UNDEFINED, null, refusal);
    }
}
