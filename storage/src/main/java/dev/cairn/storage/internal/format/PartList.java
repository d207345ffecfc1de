package dev.cairn.storage.internal.format;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Search;
import dev.cairn.storage.internal.catalog.Identity;
import dev.cairn.storage.internal.store.FileNames;
import dev.cairn.storage.internal.store.StoredSize;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;

/**
 * The parts of a checkpoint, sorted by number.
 *
 * @param checkpoint with the number that it was published under, which names the folder even if the top file is renamed
 */
public record PartList(Identity checkpoint, List<Part> parts) {
    String folder() {
        return FileNames.parts(checkpoint.sequence(), checkpoint.id());
    }

    /** The place of a part in the list, or -1. */
    int indexOf(int number) {
        int index = Search.first(parts.size(), each -> parts.get(each).number() >= number);
        return index < parts.size() && parts.get(index).number() == number ? index : -1;
    }

    StoredSize size() {
        return new StoredSize(parts.stream().mapToLong(Part::length).reduce(0, Math::addExact), parts.size());
    }

    ByteBuffer encode() {
        return new Encoder()
                .number(checkpoint.sequence())
                .list(parts, Part::encode)
                .view();
    }

    static PartList decode(UUID id, Decoder in) {
        return new PartList(new Identity(in.number(), id), in.list(Part::decode));
    }
}
