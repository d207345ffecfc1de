package dev.cairn.mpi.internal;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** Tells every rank the hosts of all, while all can still answer. Each name travels and is kept once. */
final class Hosts {
    private Hosts() {}

    /** Collective. Returns the host of each rank. */
    static IntFunction<String> exchange(Channel channel, String own) {
        Collectives collectives = new Collectives(channel);
        List<ByteBuffer> all = collectives.gather(new Encoder().text(own));
        Decoder table = collectives.broadcast(() -> tabulate(all));
        channel.flush();
        List<String> names = table.list(Decoder::text);
        long[] places = table.numbers();
        return rank -> names.get((int) places[rank]);
    }

    private static Encoder tabulate(List<ByteBuffer> all) {
        Map<String, Integer> names = new LinkedHashMap<>();
        long[] places = all.stream()
                .mapToLong(name -> names.computeIfAbsent(new Decoder(name).text(), key -> names.size()))
                .toArray();
        return new Encoder().list(names.keySet(), Encoder::text).numbers(places);
    }
}
