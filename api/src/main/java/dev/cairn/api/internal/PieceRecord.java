package dev.cairn.api.internal;

import dev.cairn.api.Block;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;

/**
 * What a checkpoint remembers of one object, beside its cells. In a stored one, each {@code Rows} has its place.
 *
 * @param group the path, such as {@code /heat} or {@code /zone/7}
 * @param regions by the name of the decomposition, sorted
 * @param values the per-piece values, by name
 * @param nullArrays the names of the arrays that were null
 */
public record PieceRecord(
        String group, SortedMap<String, Region> regions, Map<String, Value> values, Set<String> nullArrays) {
    /** Among the values: the name of the object's class, or an empty text for the class that gives the group its name. */
    public static final String CLASS = Names.RESERVED;

    /** Among the values: the name of the one member of a piece that is a binding. */
    public static final String BINDING = ".";

    /** The names of the values that are the program's. No member can have one of the other two. */
    public List<String> valueNames() {
        List<String> names = new ArrayList<>(values.keySet());
        names.remove(CLASS);
        names.remove(BINDING);
        return names;
    }

    /** The path among whose pieces a restart looks for this one: that of its group, or of its binding. */
    public String path() {
        return values.get(BINDING) instanceof Value.Text name ? group + "/" + name.text() : group;
    }

    /** The boxes by which a restart knows this piece, and orders it among others. */
    public List<Block> blocks() {
        List<Block> blocks = new ArrayList<>(regions.size());
        for (Region region : regions.values()) {
            if (region instanceof Block block) {
                blocks.add(block);
            }
        }
        return blocks;
    }

    public boolean hasRows() {
        for (Region region : regions.values()) {
            if (region instanceof Rows) {
                return true;
            }
        }
        return false;
    }
}
