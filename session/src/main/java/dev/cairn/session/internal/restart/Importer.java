package dev.cairn.session.internal.restart;

import dev.cairn.api.StorageException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.mapper.internal.Mapper;
import dev.cairn.session.internal.agreement.Agreement;
import dev.cairn.session.internal.exchange.Workplace;
import dev.cairn.storage.internal.foreign.ForeignFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Fills or creates objects from any HDF5 file. That is no restart: the next checkpoint does not descend from it. */
public final class Importer {
    private final Workplace place;
    private final Mapper mapper;

    public Importer(Workplace place, Mapper mapper) {
        this.place = place;
        this.mapper = mapper;
    }

    /** Collective. */
    public List<Object> fill(String call, Path file, List<Object> managed) {
        return run(call, file, Wish.managed(mapper, managed));
    }

    /** Collective, and otherwise as {@link Loader#create}. */
    public List<Object> create(String call, Path file, Class<?> type, Consumer<Predicate<String>> groups) {
        return run(call, file, Wish.created(mapper, type, groups));
    }

    private List<Object> run(String call, Path file, Wish wish) {
        List<Source> opened = new ArrayList<>();
        Load load = new Load(place, () -> new Restart(open(file, opened)), false, wish);
        try {
            List<String> notes =
                    Agreement.reach(place.peers().channel(), call, load).list(Decoder::text);
            if (place.peers().rank() == 0) {
                notes.forEach(place.warnings());
            }
            return load.record(Objects.requireNonNull(load.restart()));
        } finally {
            opened.forEach(Source::close);
        }
    }

    private Source open(Path file, List<Source> opened) {
        OpenImport source = OpenImport.of(ForeignFile.open(place.storage(), file), file, place.peers());
        opened.add(source);
        long first = place.peers()
                .collectives()
                .broadcast(() -> new Encoder().signed(source.fingerprint()))
                .signed();
        if (first != source.fingerprint()) {
            throw new StorageException(file
                    + " has other arrays or attributes here than on rank 0. Put it where all ranks see the same file");
        }
        return source;
    }
}
