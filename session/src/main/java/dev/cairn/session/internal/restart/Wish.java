package dev.cairn.session.internal.restart;

import dev.cairn.mapper.internal.Filling;
import dev.cairn.mapper.internal.Mapper;
import dev.cairn.mapper.internal.Match;
import dev.cairn.mapper.internal.Outline;
import dev.cairn.mpi.internal.Collectives;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** What a load is to fill or create. Collective: it may ask the other ranks. */
interface Wish {
    /** One object's load, and the group that it comes from. */
    record Item(String group, Filling filling) {}

    List<Item> items(Restart restart, Collectives collectives);

    static Wish managed(Mapper mapper, List<Object> managed) {
        return (restart, collectives) -> {
            List<Object> objects = managed.stream()
                    .filter(state -> !restart.filled().contains(state))
                    .toList();
            List<Outline> outlines = objects.stream().map(mapper::outline).toList();
            List<Match> matches = PieceMatcher.match(outlines, restart.source(), collectives);
            Source source = restart.source();
            return IntStream.range(0, objects.size())
                    .mapToObj(number -> {
                        String group = outlines.get(number).group();
                        return new Item(
                                group, mapper.fill(objects.get(number), source.group(group), matches.get(number)));
                    })
                    .toList();
        };
    }

    static Wish created(Mapper mapper, Class<?> type, Consumer<Predicate<String>> groups) {
        return (restart, collectives) -> {
            if (!collectives.any(!restart.created().containsKey(type))) {
                return List.of();
            }
            restart.created().remove(type);
            Source source = restart.source();
            Predicate<String> dealt = mapper.groupsOf(type).and(source.groupPaths()::contains);
            groups.accept(dealt);
            return PieceDealer.deal(dealt, restart.source(), collectives).stream()
                    .map(piece -> new Item(piece.group(), mapper.create(type, source.group(piece.group()), piece)))
                    .toList();
        };
    }
}
