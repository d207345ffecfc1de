package dev.cairn.session.internal.reader;

import dev.cairn.api.OwnedRegion;
import dev.cairn.api.Region;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.StoredGroup;
import dev.cairn.api.internal.geometry.RegionKind;
import dev.cairn.api.internal.geometry.RegionShape;
import dev.cairn.storage.internal.catalog.Catalog;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.store.StoredCheckpoint;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Works out from the piece tables who owned which cells. */
final class Owners {
    private Owners() {}

    static Stream<OwnedRegion> in(StoredCheckpoint.Source checkpoint) {
        // A flatMap would hold all regions of a writer for a caller that takes them through an iterator.
        Spliterator<OwnedRegion> regions = new Spliterators.AbstractSpliterator<>(Long.MAX_VALUE, Spliterator.ORDERED) {
            private int writer = -1;
            private Iterator<PieceRecord> pieces = Collections.emptyIterator();
            private Iterator<OwnedRegion> ofPiece = Collections.emptyIterator();

            @Override
            public boolean tryAdvance(Consumer<? super OwnedRegion> action) {
                while (!ofPiece.hasNext()) {
                    if (pieces.hasNext()) {
                        ofPiece = of(pieces.next(), writer, checkpoint.catalog())
                                .toList()
                                .iterator();
                    } else if (writer + 1 < checkpoint.writers()) {
                        pieces = checkpoint.piecesOnce(++writer).iterator();
                    } else {
                        return false;
                    }
                }
                action.accept(ofPiece.next());
                return true;
            }
        };
        return StreamSupport.stream(regions, false);
    }

    private static Stream<OwnedRegion> of(PieceRecord piece, int rank, Catalog catalog) {
        Stream<String> paths = catalog.numberOf(piece.group()) >= 0
                ? Stream.of(piece.group())
                : arraysOf(catalog.group(piece.group()), piece);
        return paths.flatMap(path -> regionOf(catalog.arrays().get(catalog.numberOf(path)), piece).stream()
                .filter(region -> !RegionShape.of(region).isEmpty())
                .map(region -> new OwnedRegion(path, rank, region)));
    }

    private static Stream<String> arraysOf(StoredGroup group, PieceRecord piece) {
        Stream<ArrayDescription> columns = group.tables().stream()
                .filter(name -> has(piece, name))
                .flatMap(name -> group.table().apply(name).columns().values().stream());
        Stream<ArrayDescription> arrays = group.arrays().entrySet().stream()
                .filter(array -> has(piece, array.getKey()))
                .map(Map.Entry::getValue);
        return Stream.concat(arrays, columns).map(ArrayDescription::path);
    }

    private static boolean has(PieceRecord piece, String member) {
        return !piece.nullArrays().contains(member)
                && (piece.path().equals(piece.group()) || piece.path().equals(piece.group() + "/" + member));
    }

    /** An older checkpoint does not name an array's decomposition, but mostly only one has its shape. */
    private static Optional<Region> regionOf(StoredArray stored, PieceRecord piece) {
        ArrayDescription array = stored.description();
        String name = stored.decomposition();
        if (name == null && array.traits().sparse()) {
            // Its owners also tell which cells there are, so some of them would be worse than none.
            return Optional.empty();
        }
        boolean named = name != null && piece.regions().containsKey(name);
        List<Region> fitting = piece.regions().entrySet().stream()
                .filter(region -> !named || region.getKey().equals(name))
                .map(region -> RegionKind.of(region.getValue()).withoutHalo(region.getValue()))
                .filter(region -> Arrays.equals(
                        array.traits().withComponents(RegionShape.of(region).global()), array.shape()))
                .distinct()
                .toList();
        return fitting.size() == 1 && !array.traits().replicated() ? Optional.of(fitting.get(0)) : Optional.empty();
    }
}
